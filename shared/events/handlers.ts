import type { EventType } from './events.ts';

/** Each switch over the types of events. It ends with `default: event satisfies IgnoredBy<'its name'>`. */
type Handler =
  | 'trace' // opens a row
  | 'digest' // the run’s totals and status
  | 'marks' // the chart’s marks
  | 'references' // what a run file must hold before it
  | 'search' // its passages
  | 'compare' // an action to align
  | 'repeats' // the loop detector
  | 'overview' // spending across runs
  | 'state' // the loop’s state
  | 'context' // what the model is sent
  | 'recitation' // that policy’s state
  | 'seenFiles' // the files that the model has seen
  | 'longOutput' // a deliverable under way
  | 'progress' // an entry of progress.md
  | 'replay' // anything but an input
  | 'terminal' // a line of live progress
  | 'otlp' // a message of that export
  | 'atif'; // a step of that export

type Complete<Table extends Record<EventType, Handler[]>> = Table;

/** Who must handle each event. A new event does not compile until it is here, nor until each one named has its case. */
type HandlersOf = Complete<{
  run_started: ['trace', 'search', 'repeats', 'state', 'context', 'replay'];
  run_resumed: ['trace', 'digest', 'state', 'replay'];
  run_forked: [
    'trace',
    'digest',
    'references',
    'search',
    'repeats',
    'overview',
    'state',
    'context',
    'recitation',
    'longOutput',
    'replay',
  ];
  run_ended: ['trace', 'digest', 'search', 'compare', 'repeats', 'longOutput', 'progress', 'replay'];
  paused: ['trace', 'digest', 'longOutput', 'terminal'];
  unpaused: ['trace', 'digest'];
  user_message: ['trace', 'search', 'compare', 'repeats', 'context', 'progress', 'terminal', 'otlp', 'atif'];
  notice: ['trace', 'search', 'context', 'longOutput', 'replay', 'otlp', 'atif'];
  recitation: [
    'trace',
    'digest',
    'references',
    'search',
    'context',
    'recitation',
    'replay',
    'terminal',
    'otlp',
    'atif',
  ];
  model_request: ['trace', 'digest', 'overview', 'state', 'longOutput', 'replay', 'atif'];
  model_reply: [
    'digest',
    'marks',
    'references',
    'search',
    'overview',
    'state',
    'context',
    'recitation',
    'longOutput',
    'replay',
    'terminal',
    'atif',
  ];
  model_error: [
    'digest',
    'marks',
    'references',
    'search',
    'overview',
    'state',
    'progress',
    'replay',
    'terminal',
    'atif',
  ];
  tool_call: ['trace', 'digest', 'search', 'compare', 'repeats', 'state', 'replay', 'terminal', 'atif'];
  tool_result: [
    'marks',
    'references',
    'search',
    'repeats',
    'state',
    'context',
    'seenFiles',
    'progress',
    'replay',
    'terminal',
    'otlp',
    'atif',
  ];
  approval_requested: ['references', 'state', 'terminal'];
  approval_answered: ['references', 'state', 'terminal'];
  memory_version: [
    'trace',
    'digest',
    'marks',
    'search',
    'compare',
    'repeats',
    'state',
    'recitation',
    'progress',
    'terminal',
  ];
  note_edited: ['trace'];
  memory_conflict: ['trace', 'search', 'progress'];
  older_copy_merged: ['trace', 'terminal'];
  file_written: ['seenFiles', 'longOutput'];
  segment_written: ['trace', 'marks', 'search', 'seenFiles', 'longOutput', 'progress', 'replay', 'terminal'];
  self_checked: ['trace', 'longOutput', 'progress', 'replay', 'terminal'];
  checkpoint: ['trace', 'search', 'terminal'];
  rollback: ['trace', 'references', 'compare', 'state', 'recitation', 'longOutput', 'progress', 'terminal', 'atif'];
  clearing: ['trace', 'marks', 'repeats', 'state', 'context', 'recitation', 'progress', 'replay', 'terminal', 'atif'];
  compaction: [
    'trace',
    'marks',
    'search',
    'repeats',
    'state',
    'context',
    'recitation',
    'longOutput',
    'progress',
    'replay',
    'terminal',
    'otlp',
    'atif',
  ];
  subagent_started: ['trace', 'search'];
  raw_record: ['trace', 'search'];
  stated_totals: ['digest'];
  run_totals: ['trace', 'digest', 'overview'];
  diagnostic: ['trace', 'digest', 'search', 'state', 'recitation', 'replay', 'terminal'];
}>;

export type IgnoredBy<H extends Handler> = {
  type: { [T in EventType]: H extends HandlersOf[T][number] ? never : T }[EventType];
};
