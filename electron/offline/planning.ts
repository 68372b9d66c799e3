import { plural, preview } from '../../shared/base/format.ts';
import { readPlan } from '../../shared/plan/read.ts';
import { initialText } from '../memory/files/templates.ts';
import { isProse } from '../tools/support/query.ts';
import { pendingRequests, plannedGoal } from './handover.ts';
import { changesPlan, PLAN } from './known-plan.ts';
import { call, listOf, type Move } from './move.ts';
import {
  addDecision,
  addItemsAfter,
  addItemsFirst,
  addPhase,
  closeTask,
  isOwnNextStep,
  removeTasks,
  setNextStep,
} from './plan-text.ts';
import { mayBeReport } from './report-path.ts';
import { type ListedFiles, listingOf, type Search, searchOf } from './results.ts';
import type { Situation } from './situation.ts';
import { isOpen, isUnplanned, itemsFor, REPORT_ITEM, reportItemFor, tasksOf, UPDATE_ITEM } from './tasks.ts';
import { keywordsOf } from './words.ts';

const OVERVIEW_FILES = 6;
const NOT_TEXT =
  /\.(?:png|jpe?g|gif|ico|webp|pdf|zip|gz|tgz|woff2?|ttf|mp[34]|docx|xlsx|pptx|db|sqlite|node|wasm|map|lock)$/i;
const BOILERPLATE = /(?:^|\/)(?:\.|licen[cs]e|notice|changelog|code_of_conduct)/i;

/** The move that the plan itself needs before any item is worked on, if it needs one. */
export function maintainPlan(situation: Situation): Move | null {
  const { tasks } = situation;
  if (tasks.length === 0 || tasks.some(isUnplanned)) return firstPlan(situation);
  return followGoal(situation) ?? takeRequests(situation) ?? adopt(situation) ?? takeNextStep(situation);
}

function firstPlan(situation: Situation): Move {
  const { recent, goal } = situation;
  const listed = recent.findLast((step) => step.name === 'list_files');
  if (!listed) {
    return {
      reasoning: 'A plan should fit the material, and I have not seen any yet.',
      text: 'Looking at what the folder holds.',
      calls: [call('list_files')],
    };
  }
  const listing = listingOf(listed) ?? { names: [], files: [], fileCount: 0, hasMore: false };
  const query = keywordsOf(goal, 12).join(' ');
  const surveyed = recent.findLast((step) => step.name === 'search_files' && step.args.query === query);
  if (query && listing.fileCount > 0 && !surveyed) {
    return {
      reasoning: `The folder has ${plural(listing.fileCount, 'file')}. One broad search will show which of them bear on the goal.`,
      text: "Searching for the goal's main words.",
      calls: [call('search_files', { query })],
    };
  }

  const content = situation.tidy(draft(situation, listing, surveyed ? searchOf(surveyed) : null));
  const open = tasksOf(content).filter(isOpen).length;
  return {
    reasoning: 'Each question in the goal becomes an item, so that each gets its own evidence.',
    text: `Writing a plan with ${plural(open, 'item')} to do.`,
    calls: [call('write_file', { path: PLAN, content })],
  };
}

/** Adds to the plan as it stands, so that whatever the person wrote stays. */
function draft(situation: Situation, listing: ListedFiles, survey: Search | null): string {
  const { goal, transcript } = situation;
  let plan = situation.plan.trim() ? situation.plan : initialText('plan', goal);
  const questions = unplanned(plan, [...pendingRequests(transcript), goal].flatMap(itemsFor));
  const files = filesToRead(listing, survey, questions.length);
  const reads = files.map((path) => `Read \`${path}\``);
  const reading = unplanned(`${plan}\n${asPlan(questions)}`, reads);

  const placeholder = tasksOf(plan).find((task) => task.kind === 'plan');
  if (placeholder) plan = closeTask(plan, placeholder, null);
  if (reading.length > 0) plan = addPhase(plan, questions.length > 0 ? 'Get oriented' : 'Read the documents', reading);
  if (questions.length > 0) plan = addPhase(plan, 'Gather evidence', questions);
  if (!tasksOf(plan).some((task) => task.kind === 'report')) plan = addPhase(plan, 'Report', [reportItemFor(goal)]);

  if (listing.fileCount === 0) return addDecision(plan, 'The folder has no files, so the report can only say so.');
  if (survey?.hits.length === 0) return addDecision(plan, "No file has any of the goal's main words.");
  if (survey)
    return addDecision(
      plan,
      `Search the ${plural(listing.fileCount, 'file')} for each question, and quote only what they say.`,
    );
  return addDecision(
    plan,
    `The goal names no subject, so read ${files.length} of ${plural(listing.fileCount, 'file')} for an overview.`,
  );
}

/** The fewer questions the goal asks, the more the plan leans on the folder. */
function filesToRead(listing: ListedFiles, survey: Search | null, questions: number): string[] {
  const usable = (path: string): boolean => !NOT_TEXT.test(path) && !BOILERPLATE.test(path) && !mayBeReport(path);
  const rank = (path: string): number => (/^readme/i.test(path) ? 0 : isProse(path) ? 1 : 2);
  const listed = listing.files.filter(usable).sort((a, b) => rank(a) - rank(b));
  if (!survey) return listed.slice(0, OVERVIEW_FILES);
  const matching = survey.hits.map((hit) => hit.path).filter(usable);
  const readme = listed.filter((path) => rank(path) === 0 && matching.length > 0).slice(0, 1);
  return [...new Set([...readme, ...matching])].slice(0, Math.max(1, 4 - questions));
}

function followGoal(situation: Situation): Move | null {
  const { goal, transcript, baseline, tasks } = situation;
  const old = plannedGoal(transcript, baseline);
  if (old === null || old === goal.replace(/\s+/g, ' ')) return null;

  const wanted = itemsFor(goal);
  const items = unplanned(situation.plan, wanted);
  const stale = new Set(unplanned(asPlan(wanted), itemsFor(old)).map(plain));
  let plan = withNewWork(situation, items, 'Follow the new goal');
  plan = removeTasks(
    plan,
    tasksOf(plan).filter((task) => isOpen(task) && stale.has(task.text)),
  );
  const dropped = tasks.filter((task) => isOpen(task) && stale.has(task.text)).length;
  const change = `${plural(items.length, 'item')} added, ${dropped} dropped`;
  const content = situation.tidy(addDecision(plan, `The goal changed: ${change}.`));
  return {
    reasoning: 'The goal is no longer the one that I planned for. My open items for the old one can go.',
    text: `Planning again for the new goal: ${change}.`,
    calls: [call('write_file', { path: PLAN, content })],
  };
}

function takeRequests(situation: Situation): Move | null {
  const items = unplanned(situation.plan, pendingRequests(situation.transcript).flatMap(itemsFor));
  if (items.length === 0) return null;
  return {
    reasoning: 'The person asked for something that the plan lacks. Once it is an item, it cannot be forgotten.',
    text: `Adding to the plan: ${listOf(items.map((item) => `“${preview(item, 80)}”`))}.`,
    calls: situation.editsTo(withNewWork(situation, items, 'Follow-up')),
  };
}

/** A plan that was there before the run gains what the run's goal adds, and a report. */
function adopt(situation: Situation): Move | null {
  const { transcript, goal, tasks } = situation;
  if (transcript.handover !== null || transcript.steps.some(changesPlan)) return null;
  const items = unplanned(situation.plan, unplanned(asPlan(itemsFor(goal)), itemsFor(transcript.goal)));
  let plan = withNewWork(situation, items, 'Follow-up');
  if (tasksOf(plan).some(isOpen) && !tasks.some((task) => task.kind === 'report'))
    plan = addPhase(plan, 'Report', [REPORT_ITEM]);
  if (plan === situation.plan) return null;
  return {
    reasoning: `There is a plan already, with ${plural(tasks.filter(isOpen).length, 'open item')}. I carry it on rather than replace it.`,
    text: 'Adding what this run needs to the existing plan.',
    calls: situation.editsTo(plan),
  };
}

/** A next step that the person wrote during the run is a request too. */
function takeNextStep(situation: Situation): Move | null {
  const step = readPlan(situation.plan).nextStep?.text;
  if (!step || isOwnNextStep(step) || step === readPlan(situation.baseline ?? situation.plan).nextStep?.text)
    return null;
  const items = unplanned(situation.plan, itemsFor(step));
  if (items.length === 0) return null;
  return {
    reasoning: 'The person wrote a next step of their own, so it goes ahead of mine.',
    text: `Making an item of “${preview(step, 80)}”.`,
    calls: situation.editsTo(setNextStep(withNewWork(situation, items, 'Follow-up'), null)),
  };
}

function withNewWork({ plan }: Situation, items: readonly string[], phaseTitle: string): string {
  if (items.length === 0) return plan;
  const extended = addItemsFirst(plan, items, phaseTitle);
  const last = tasksOf(extended).findLast(isOpen);
  return last && needsUpdateItem(extended) ? addItemsAfter(extended, last, [UPDATE_ITEM]) : extended;
}

/** True once the model has written a report and no item would bring it up to date. */
export function needsUpdateItem(plan: string): boolean {
  const reports = tasksOf(plan).filter((task) => task.kind === 'report');
  return reports.some((task) => task.outcome) && !reports.some(isOpen);
}

function unplanned(plan: string, items: readonly string[]): string[] {
  const known = new Set(tasksOf(plan).map((task) => task.text));
  return [...new Set(items)].filter((item) => !known.has(plain(item)));
}

function asPlan(items: readonly string[]): string {
  return items.map((item) => `- [ ] ${item}\n`).join('');
}

/** An item's text as the plan reader gives it back, without Markdown. */
function plain(item: string): string {
  return tasksOf(asPlan([item]))[0]?.text ?? item;
}
