import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document, isMap, visit } from 'yaml';
import type { CaseDraft, DraftRequest, SavedCase, SaveRequest } from '../../../shared/api/evals.ts';
import { codeOf, messageOf, UserError } from '../../../shared/base/errors.ts';
import { msg } from '../../../shared/base/messages.ts';
import type { CaseFile } from '../../../shared/evals/case-file.ts';
import type { RunReader } from '../../../shared/run/reader/reader.ts';
import { placeOf, withEnvironment } from '../harness/case-environment.ts';
import { checkCase, factsOfCase } from './check.ts';
import { caseOf, draftOf } from './draft.ts';
import { loadCases } from './load.ts';

const HEADING =
  ' A case for "throughline eval". The turns are its evidence, with secrets masked and long texts shortened.';
const DEFAULTS: Record<string, string> = { plan_by: 'agent', outcome: 'ok', reply: '', result: '' };

export async function draftCase(run: RunReader, request: DraftRequest, keys: string[]): Promise<CaseDraft> {
  const { settings } = placeOf(request);
  return withEnvironment(settings, (environment) => draftOf({ ...request, run, keys }, environment));
}

/** Without assertions, it takes the suggested ones that hold. No file is ever replaced. */
export function saveCase(run: RunReader, request: SaveRequest, keys: string[]): Promise<SavedCase> {
  const { settings, folder } = placeOf(request);
  const saving = { ...request, run, keys };
  return withEnvironment(settings, async (environment) => {
    const holding = async () => (await draftOf(saving, environment)).suggestions.filter(({ passed }) => passed);
    const expect = request.expect ?? (await holding()).map(({ assertion }) => assertion);
    if (expect.length === 0) {
      throw new UserError(msg`No suggested assertion holds under these settings.`, msg`Give the assertions yourself.`);
    }
    const content = await caseOf(saving, expect);
    const taken = new Set(existsSync(folder) ? loadCases(folder).map((each) => each.content.name) : []);
    for (let count = 2, stem = content.name; taken.has(content.name); count++) content.name = `${stem} (${count})`;
    const facts = await factsOfCase(content, environment);
    const file = create(folder, content);
    return { path: file, results: checkCase({ file, content }, facts) };
  });
}

function create(folder: string, content: CaseFile): string {
  const words = content.name.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ['case'];
  const stem = [...words.join('-')].slice(0, 80).join('');
  const text = toYaml(content);
  try {
    mkdirSync(folder, { recursive: true });
    const pathOf = (count: number): string => join(folder, `${stem}${count > 1 ? `-${count}` : ''}.yaml`);
    let count = 1;
    while (existsSync(pathOf(count))) count++;
    writeFileSync(pathOf(count), text, { flag: 'wx' });
    return pathOf(count);
  } catch (error) {
    const fix =
      codeOf(error) === 'ENAMETOOLONG' ? msg`Give the case a shorter name.` : msg`Choose a workspace that is writable.`;
    throw new UserError(msg`Cannot write a case in ${folder}: ${messageOf(error)}.`, fix);
  }
}

function toYaml(content: CaseFile): string {
  const withoutDefaults = (key: string, value: unknown): unknown =>
    value === DEFAULTS[key] || (Array.isArray(value) && value.length === 0) ? undefined : value;
  const document = new Document(content, withoutDefaults, { aliasDuplicateObjects: false });
  document.commentBefore = HEADING;
  visit(document, {
    Pair(_, { key, value }) {
      if (isMap(value) && /^(tokens|from|tool_called|tool_not_called)$/.test(String(key))) value.flow = true;
    },
  });
  return document.toString({ lineWidth: 0, blockQuote: 'literal' });
}
