import { once } from 'node:events';
import type { IncomingMessage } from 'node:http';
import { codeOf, messageOf, UserError } from '../../../shared/base/errors.ts';
import { TooLarge } from '../../../shared/base/limits.ts';
import { inflated, isRedirect } from '../../platform/network/fetch.ts';
import { NetworkError } from '../../platform/network/network-error.ts';
import { waysTo } from '../../platform/network/proxy-choice.ts';
import { send } from '../../platform/network/send.ts';
import { readStreamWithin } from '../../platform/read-within.ts';
import type { RawDocument } from '../documents/extract.worker.ts';
import { formatSize } from '../support/text-file.ts';
import { type AddressRules, checkedAddresses } from './addresses.ts';

const MAX_REDIRECTS = 10;
const ELSEWHERE = 'Use another source.';
const HEADERS = {
  'user-agent': 'Mozilla/5.0 (compatible; Throughline)',
  accept: 'text/html, application/xhtml+xml, application/pdf, text/*;q=0.9, */*;q=0.5',
  'accept-encoding': 'gzip, br',
};

export interface DownloadRules extends AddressRules {
  maxBytes: number;
  seconds: number;
  signal: AbortSignal;
}

export async function download(address: string, rules: DownloadRules): Promise<RawDocument> {
  const timeout = AbortSignal.timeout(Math.ceil(rules.seconds * 1000));
  const signal = AbortSignal.any([rules.signal, timeout]);
  try {
    // A name lookup cannot be cancelled, only left behind.
    const abandoned = once(signal, 'abort').then(() => Promise.reject(signal.reason));
    return await Promise.race([follow(webUrl(address), { ...rules, signal }), abandoned]);
  } catch (error) {
    if (error instanceof NetworkError) {
      throw new UserError(
        `Cannot fetch ${address}: ${error.message}.`,
        `Use another source, or tell the person: ${error.fix}`,
      );
    }
    if (error instanceof UserError) throw error;
    if (rules.signal.aborted) throw new UserError('The run was stopped during the download.', 'Repeat the call.');
    if (timeout.aborted) throw new UserError(`${address} took over ${rules.seconds} s.`, ELSEWHERE);
    throw new UserError(
      `Cannot fetch ${address}: ${messageOf(error) || codeOf(error)}.`,
      'Try once more, or use another source.',
    );
  }
}

function webUrl(address: string, base?: URL): URL {
  const url = URL.canParse(address, base?.href) ? new URL(address, base) : null;
  const subject = base ? 'The page redirects to something that' : `"${address}"`;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UserError(`${subject} is not a web address.`, 'Give a URL that starts with https:// or http://.');
  }
  if (url.username || url.password) throw new UserError(`${subject} holds a user name or password.`, ELSEWHERE);
  return url;
}

async function follow(start: URL, rules: DownloadRules): Promise<RawDocument> {
  let url = start;
  for (let hops = 0; hops <= MAX_REDIRECTS; hops++) {
    const response = await get(url, rules);
    try {
      const { statusCode = 0, headers } = response;
      if (statusCode >= 200 && statusCode < 300) {
        return { url: url.href, contentType: headers['content-type'] ?? '', bytes: await bodyOf(response, rules) };
      }
      if (!isRedirect(statusCode) || !headers.location) {
        const fix = statusCode === 429 || statusCode >= 500 ? 'Try again later, or use another source.' : ELSEWHERE;
        throw new UserError(`${start.href} answered with HTTP ${statusCode}.`, fix);
      }
      // Node reads headers as Latin-1, and servers send UTF-8.
      url = webUrl(Buffer.from(headers.location, 'latin1').toString(), url);
    } finally {
      response.destroy();
    }
  }
  throw new UserError(`${start.href} redirects more than ${MAX_REDIRECTS} times.`, ELSEWHERE);
}

async function get(url: URL, rules: DownloadRules): Promise<IncomingMessage> {
  const isProxied = (await waysTo(url)).some(Boolean);
  const addresses = await checkedAddresses(url, rules, isProxied);
  return send(url, { headers: HEADERS, signal: rules.signal, addresses });
}

async function bodyOf(response: IncomingMessage, { maxBytes }: DownloadRules): Promise<Uint8Array> {
  const tooLarge = new UserError(`The download is over the limit of ${formatSize(maxBytes)}.`, ELSEWHERE);
  if (Number(response.headers['content-length']) > maxBytes) throw tooLarge;
  return readStreamWithin(inflated(response), 'The download', maxBytes).catch((error: unknown) => {
    throw error instanceof TooLarge ? tooLarge : error;
  });
}
