import { fieldsOf } from '../../base/json.ts';
import type { RunEvent } from '../../events/events.ts';
import type { ItemStatus, ListItem, PlanCall } from '../../memory/own-plan.ts';
import { type Arguments, argumentsOf, type NamedCall, textOf } from '../tool-calls/arguments.ts';

/** Spares an import the parsing of nearly every call. */
const MAY_PLAN = /"(?:todos|todo_?[lL]ist|plan|steps|items|tasks|subject|task_?[iI]d)"\s*:|tools\.update_plan\(/;
const STATUSES: [RegExp, ItemStatus][] = [
  [/^(?:pending|todo|open|not.?started|blocked)$/i, 'open'],
  [/^(?:in.?progress|active|doing)$/i, 'active'],
  [/^(?:completed?|done|closed)$/i, 'done'],
  [/^(?:cancell?ed|skipped)$/i, 'dropped'],
];
const SCRIPT_FIELD = /\b(step|status)["']?\s*:\s*(["'`])((?:\\.|(?!\2)[^\\]){0,2000})\2/g;

/** Tools are told apart by the shape of their arguments, since every harness names them differently. */
export function planCallOf({ name, arguments: json }: NamedCall): PlanCall | null {
  if (/^task_?list$/i.test(name)) return { does: 'list' };
  if (/^tracker_(?:create|update)_task$/.test(name)) {
    const { id, title, status } = argumentsOf(json);
    return taskCallOf({ taskId: id, subject: title, status });
  }
  const action = /^todos?$/i.test(name) ? actionOf(argumentsOf(json)) : null;
  if (action || !MAY_PLAN.test(json)) return action;
  const args = argumentsOf(json);
  // Many tools take items or steps that have a status, so those count only where the name agrees.
  const others = /todo|plan/i.test(name) ? (args.steps ?? args.items ?? args.tasks) : undefined;
  const items =
    itemsIn(args.todos ?? args.todoList ?? args.todo_list ?? args.plan ?? others) ?? scriptedItems(name, args);
  if (items) return { does: 'replace', items };
  const plan = textOf(args.plan);
  if (plan && /plan/i.test(name) && (plan.includes('\n') || /mode/i.test(name))) return { does: 'propose', text: plan };
  return /task|todo/i.test(name) ? taskCallOf(args) : null;
}

/** Codex proposes a plan in its reply, and not through a tool. */
export function proposalIn({ reply, purpose }: RunEvent<'model_reply'>): string | null {
  if (purpose !== 'turn' && purpose !== 'retry') return null;
  for (const block of reply.blocks) {
    if (block.type !== 'text' || !block.text.includes('<proposed_plan>')) continue;
    const plan = /^<proposed_plan>\s*?\n([\s\S]*?)(?:^<\/proposed_plan>|$(?![\s\S]))/m.exec(block.text)?.[1];
    if (plan?.trim()) return plan;
  }
  return null;
}

export function statusNamed(word: unknown): ItemStatus | undefined {
  return typeof word === 'string' ? STATUSES.find(([pattern]) => pattern.test(word))?.[1] : undefined;
}

/** One tool for all that can be done to a list. Only its answer says which way a toggle went. */
function actionOf({ action, id, text }: Arguments): PlanCall | null {
  if (action === 'add') return { does: 'add', text: textOf(text) };
  if (action === 'toggle') return { does: 'update', id: String(id) };
  return action === 'clear' ? { does: 'replace', items: [] } : null;
}

function taskCallOf(args: Arguments): PlanCall | null {
  const [id, text] = [args.taskId ?? args.task_id, textOf(args.subject)];
  if (typeof id !== 'string' && typeof id !== 'number') return text ? { does: 'add', text } : null;
  const status = args.status === 'deleted' ? 'deleted' : statusNamed(args.status);
  return status || text ? { does: 'update', id: String(id), text, status } : null;
}

/** Null unless every entry has words, and one at least a status. */
function itemsIn(value: unknown): ListItem[] | null {
  if (!Array.isArray(value)) return null;
  const items = value.map(fieldsOf).map((item) => ({
    text: textOf(item.content, item.step, item.title, item.subject, item.text, item.task, item.description),
    status: typeof item.completed === 'boolean' ? (item.completed ? 'done' : 'open') : statusNamed(item.status),
  }));
  if (items.some(({ text }) => text === undefined)) return null;
  if (items.length > 0 && !items.some(({ status }) => status)) return null;
  return items.map(({ text, status = 'open' }) => ({ text, status }));
}

/** Newer versions of Codex call their tools from JavaScript. Only a plan that is spelt out can be read. */
function scriptedItems(name: string, args: Arguments): ListItem[] | null {
  const script = /exec/i.test(name) ? (textOf(args.input ?? args.text) ?? '') : '';
  const start = script.lastIndexOf('tools.update_plan(');
  if (start === -1) return null;
  const fields = [...script.slice(start).matchAll(SCRIPT_FIELD)];
  const values = (wanted: string): string[] =>
    fields.filter(([, field]) => field === wanted).map(([, , , value = '']) => value.replace(/\\(["'`\\])/g, '$1'));
  const statuses = values('status');
  const steps = values('step').map((step, index) => ({ step, status: statuses[index] }));
  return steps.length > 0 ? itemsIn(steps) : null;
}
