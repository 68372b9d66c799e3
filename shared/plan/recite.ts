import { Digest } from './digest.ts';
import { isCheckbox, isProse, type PlanBlock } from './outline.ts';
import { findPins, type Pin } from './pins.ts';
import { lineRange, Quoter } from './quote.ts';
import { type PlanStructure, structureOf } from './structure.ts';
import type { RecitationOptions, RecitedPlan } from './types.ts';
import { fieldOf } from './vocabulary.ts';

export function recitePlan(text: string, options: RecitationOptions): RecitedPlan {
  const plan = structureOf(text, options.looseBoxes);
  const pins = findPins(plan, options.pinned ?? []);
  const short = options.short ? inShort(plan, pins) : [];
  if (short.length > 0) return { text: short.join('\n'), form: 'short' };
  if (plan.lines.length <= options.readLines) return { text, form: 'full' };
  if (options.longPlan === 'first_lines') {
    return { text: firstLines(plan, pins, options.readLines).join('\n'), form: 'first_lines' };
  }
  return { text: byStructure(plan, pins, options.readLines).join('\n'), form: 'structure' };
}

function isOpen(block: PlanBlock): boolean {
  return block.checked === false;
}

function inShort(plan: PlanStructure, pins: readonly Pin[]): string[] {
  const digest = new Digest(plan, pins);
  const next = (plan.current?.body ?? plan.blocks).find(isOpen);
  if (next) digest.addBlock(next);
  else digest.addNextStep();
  return digest.render({ brief: true });
}

function firstLines(plan: PlanStructure, pins: readonly Pin[], count: number): string[] {
  const quoter = new Quoter(plan, pins);
  const head = lineRange({ line: 1, lastLine: count }).map((line) => quoter.line(line));
  const later = pins.filter((pin) => pin.line > count);
  if (later.length === 0) return head;
  // Left open, a fence or comment would swallow the pinned lines.
  const cut = plan.blocks.find(({ kind, line, lastLine }) => kind === 'verbatim' && line <= count && lastLine > count);
  const closing = cut && !quoter.isPinned(cut.lastLine) ? [quoter.line(cut.lastLine)] : [];
  return [
    ...head,
    ...closing,
    '',
    '<!-- Further down: -->',
    ...quoter.underHeadings(later, (line) => line <= count && quoter.isPinned(line)),
  ];
}

type Choice = (digest: Digest) => void;

function byStructure(plan: PlanStructure, pins: readonly Pin[], budget: number): string[] {
  const choices = choicesInOrder(plan, budget);
  const render = (count: number, pinned: readonly Pin[]): string[] => {
    const digest = new Digest(plan, pinned);
    for (const choose of choices.slice(0, count)) choose(digest);
    return digest.render({ brief: false });
  };
  // Pinned lines come on top of the budget, so that they never crowd out the work in hand.
  let fits = Math.min(1, choices.length);
  let tooMany = choices.length + 1;
  while (tooMany - fits > 1) {
    const middle = (fits + tooMany) >> 1;
    if (render(middle, []).length <= budget) fits = middle;
    else tooMany = middle;
  }
  const lines = render(fits, pins);
  return lines.length > 0 ? lines : firstLines(plan, pins, budget);
}

/** What a recitation could show, the most needed first. Each part gets a little before any gets the rest. */
function choicesInOrder(plan: PlanStructure, budget: number): Choice[] {
  const { current, phases } = plan;
  const work = choicesOf(workInHand(plan).slice(0, budget), (digest, block) => digest.addBlock(block));
  const decisions = choicesOf(plan.decisions.slice(-budget).reverse(), (digest, block) => digest.addDecision(block));

  const at = current ? phases.indexOf(current) : phases.length;
  const ranked = phases
    .map((phase, index) => ({ phase, rank: Math.abs(index - at) + (phase.status === 'complete' ? phases.length : 0) }))
    .filter(({ phase }) => phase !== current)
    .sort((a, b) => a.rank - b.rank);
  const nearest = choicesOf(ranked.slice(0, budget), (digest, { phase }) => digest.addPhase(phase));

  const first = Math.ceil(budget / 3);
  return [
    ...work.slice(0, 1),
    (digest) => digest.addNextStep(),
    ...work.slice(1, first),
    ...decisions.slice(0, 1),
    ...nearest.slice(0, 2),
    ...decisions.slice(1, 3),
    ...work.slice(first),
    ...nearest.slice(2),
    ...decisions.slice(3, 5),
    ...choicesOf(phases.length === 0 ? opening(plan, budget) : [], (digest, place) => digest.addLine(place)),
  ];
}

function choicesOf<T>(parts: readonly T[], add: (digest: Digest, part: T) => void): Choice[] {
  return parts.map((part) => (digest) => add(digest, part));
}

/** The first lines, but for comments, checkboxes and what the recitation shows in another way. */
function opening({ lines, blocks, goal, nextStep }: PlanStructure, count: number): Pin[] {
  const shown = [goal, nextStep].filter((part) => part && !part.text.endsWith('…'));
  return blocks
    .filter((block) => block.kind !== 'heading' && block.kind !== 'rule' && !isCheckbox(block))
    .filter((block) => !block.heading?.section || block.heading.section === 'aside')
    .filter(({ line }) => !lines[line - 1]?.trimStart().startsWith('<!--'))
    .slice(0, count)
    .flatMap((block) => lineRange(block).map((line) => ({ line, block })))
    .filter(({ line }) => !shown.some((part) => part && line >= part.line && line <= part.lastLine))
    .slice(0, count);
}

/** The current phase's open items, or what it says if it has no checkboxes; with no such phase, any open item. */
function workInHand({ current, blocks }: PlanStructure): PlanBlock[] {
  if (!current) return blocks.filter(isOpen);
  if (current.body.some(isCheckbox)) return current.body.filter(isOpen);
  return current.body.filter((block) => isProse(block) && fieldOf(block.text)?.name !== 'status');
}
