import { groupBy } from '../../base/collections.ts';
import { type Message, msg, named } from '../../base/messages.ts';
import { PART_NAMES } from '../../cost/request/parts.ts';
import type { Author } from '../../memory/memory-files.ts';
import type { FileVersion, LineSighting, Removal } from './types.ts';

export const AUTHOR_NAMES: Record<Author, string> = {
  agent: 'agent',
  person: 'you',
  harness: 'harness',
  outside: 'outside',
};

/** The log gives a file that was there before the run to the person, though anyone may have written its lines. */
export function isAdopted({ author, initial }: FileVersion): boolean {
  return initial && author === 'person';
}

export const REMOVAL_NAMES: Record<Removal['kind'], string> = {
  rollback: 'a rollback',
  compaction: 'compaction',
  clearing: 'clearing',
  run_forked: 'the fork',
  recitation: 'a newer recitation',
};

/** "the recitation of turn 4" */
export function describeSighting({ origin, source, match }: LineSighting): Message {
  const call = match === 'finding' ? msg`its own record_finding call` : msg`its own call`;
  const part = origin === 'tool_call' ? call : msg`the ${named(PART_NAMES[origin])}`;
  return source?.turn ? msg`${part} of turn ${source.turn}` : part;
}

/** The newest sighting in each kind of part, with the number of older ones. */
export function newestOfEachKind(sightings: readonly LineSighting[]): { sighting: LineSighting; older: number }[] {
  const kinds = groupBy(sightings, ({ origin }) => origin);
  return [...kinds.values()].map(([newest, ...older]) => ({ sighting: newest as LineSighting, older: older.length }));
}
