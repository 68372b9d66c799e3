import { messageOf, UserError } from '../../../shared/base/errors.ts';
import { looksBinary, roughText } from '../../../shared/base/text/encoding.ts';
import { withPlainLineEnds } from '../../../shared/base/text/line-ends.ts';
import { answerCalls } from '../../platform/worker-calls.ts';
import { decodeDocument } from './charset.ts';

export interface RawDocument {
  bytes: Uint8Array;
  /** The header's value; empty where there was none. */
  contentType: string;
  /** After redirects. */
  url: string;
}

async function textOf({ bytes, contentType, url }: RawDocument): Promise<string> {
  const start = roughText(bytes.subarray(0, 1024));
  const type = /^\s*([\w.+-]{1,40}\/[\w.+-]{1,80})/.exec(contentType.toLowerCase())?.[1] ?? '';
  if (/^\s*%PDF-/.test(start) || (type === 'application/pdf' && start.includes('%PDF-'))) {
    return (await import('./pdf-text.ts')).pdfText(bytes);
  }
  const mayBeWide = /utf-?16/i.test(contentType);
  if (/^(image|audio|video|font)\/(?!svg)/.test(type) || (looksBinary(bytes) && !mayBeWide)) {
    throw new Error(`It is a binary file${type && ` (${type})`}, not a page, a PDF or text.`);
  }
  const text = decodeDocument(bytes, contentType);
  const isHtml = /html/.test(type) || (type !== 'text/plain' && /^\s*<(!doctype html|html|head|body)\b/i.test(text));
  if (isHtml) return (await import('./html-text.ts')).htmlText(text, url);
  if (text.trim() === '') throw new Error('The document is empty.');
  return withPlainLineEnds(text);
}

export const documents = {
  textOf: (document: RawDocument): Promise<string> =>
    textOf(document).catch((error: unknown) => {
      throw new UserError(String(messageOf(error)), 'Use another source.');
    }),
};
answerCalls(documents);
