/** The words that plans use for their parts, in English, Chinese (both scripts), German, Spanish and Arabic. */

export type SectionName = 'goal' | 'pointer' | 'phases' | 'next' | 'decisions' | 'status' | 'aside';

const SECTIONS: [SectionName, RegExp][] = [
  [
    'goal',
    whole(
      '(?:(?:the|main|overall|primary|project|task) )?(?:goal|objective|aim|mission|purpose)s?(?: statement)?',
      '(?:项目|專案|任务|任務|总体|總體|总|總|核心)?目[标標的](?:声明|聲明|概述)?',
      '(?:projekt|haupt)?ziel(?:e|setzung)?',
      'objetivos?(?: principal| general)?',
      '(?:ال)?(?:هدف|أهداف)',
    ),
  ],
  [
    'pointer',
    whole(
      '(?:current|active) (?:phase|stage|step|milestone)',
      '(?:当前|當前|目前)(?:阶段|階段)',
      'aktuelle phase',
      '(?:fase|etapa) actual',
      'المرحلة الحالية',
    ),
  ],
  [
    'phases',
    whole(
      '(?:(?:implementation|execution|project|task|work) )?(?:phases|stages|milestones)(?: overview)?',
      '(?:任务|任務|实施|實施|执行|執行|各)?(?:阶段|階段|里程碑)(?:划分|劃分|规划|規劃|计划|計劃|列表|概览|概覽)?',
      'phasen|meilensteine',
      'fases|etapas',
      '(?:ال)?مراحل',
    ),
  ],
  [
    'next',
    whole(
      'next(?: steps?| actions?| up)?',
      '下一步(?:骤|驟|行动|行動|计划|計劃)?',
      'nächste[rs]? schritte?',
      '(?:próximos?|siguientes?) pasos?',
      'الخطو(?:ة|ات) التالية',
    ),
  ],
  [
    'decisions',
    whole(
      '(?:(?:key|design|technical|architecture|latest) )?decisions?(?: made| log| taken)?',
      '(?:已做出?的?|已作出?的?|关键|關鍵|技术|技術)?(?:决策|決策|决定|決定)(?:记录|記錄|紀錄)?',
      '(?:getroffene )?entscheidungen',
      'decisiones(?: tomadas)?',
      '(?:ال)?قرارات(?: المتخذة)?',
    ),
  ],
  ['status', whole('(?:current )?(?:status|state)', '(?:当前|當前|目前)?(?:状态|狀態)', 'estado', '(?:ال)?حالة')],
  [
    'aside',
    whole(
      'errors?(?: encountered)?|notes?|risks?|(?:key |open )?questions|(?:success|acceptance) criteria',
      '遇到的(?:错误|錯誤)|(?:错误|錯誤)(?:记录|記錄)|备注|備註|关键问题|關鍵問題',
      '(?:aufgetretene )?fehler|notizen|hinweise',
      'errores(?: encontrados)?|notas',
      'الأخطاء(?: التي تمت مواجهتها)?|ملاحظات',
    ),
  ],
];

function whole(...alternatives: string[]): RegExp {
  return new RegExp(`^(?:${alternatives.join('|')})$`, 'iu');
}

const MAX_LABEL_LENGTH = 60;

/** Numbering, emoji, a closing colon and a remark in parentheses do not change what a heading names. */
export function sectionNamed(text: string): SectionName | null {
  if (text.length > MAX_LABEL_LENGTH) return null;
  const label = text
    .replace(/^[一二三四五六七八九十]+、/, '')
    .replace(/[(（][^()（）]*[)）]$/, '')
    .replace(/^[^\p{L}]+|[^\p{L}\p{N}]+$/gu, '');
  return SECTIONS.find(([, pattern]) => pattern.test(label))?.[0] ?? null;
}

/** "Status" and "complete" for "Status: complete". */
export function splitLabel(text: string): { name: string; value: string } | null {
  const colon = text.slice(0, MAX_LABEL_LENGTH).search(/[:：]/);
  return colon > 0 ? { name: text.slice(0, colon), value: text.slice(colon + 1).trim() } : null;
}

/** Reads "Goal: ship it". */
export function fieldOf(text: string): { name: SectionName; value: string } | null {
  const field = splitLabel(text);
  const name = field && sectionNamed(field.name);
  return name && { name, value: field.value };
}

const PHASE_WORD = 'phase|stage|step|milestone|阶段|階段|步骤|步驟|schritt|fase|etapa|paso|(?:ال)?مرحلة';
const NUMBER =
  '\\p{Nd}+(?:\\.\\p{Nd}+)*[a-z]?|[一二三四五六七八九十]+|(?<![a-z])(?:[ivx]+|[a-z])(?= ?(?:$|[^\\p{L} ]))';
const NUMBERED = `(?:${PHASE_WORD}) ?(${NUMBER})(?![a-z\\d])|第 ?([\\d一二三四五六七八九十]+) ?(?:阶段|階段|步)`;
const PHASE_NAME = new RegExp(`^[^\\p{L}]{0,12}(?:${NUMBERED})`, 'iu');
const PHASE_MENTION = new RegExp(NUMBERED, 'iu');
const PHASE_COLUMN = whole(PHASE_WORD, 'phases');

export function isPhaseName(text: string): boolean {
  return PHASE_NAME.test(text);
}

export function isPhaseColumn(header: string): boolean {
  return PHASE_COLUMN.test(header);
}

/** "2.5" for "Phase 2.5: Review" and for "2.5 Review". */
export function phaseNumber(title: string): string | null {
  return numberIn(PHASE_NAME.exec(title)) ?? numberIn(/^(\p{Nd}+(?:\.\p{Nd}+)*)(?![\p{L}\p{N}-])/u.exec(title));
}

/** The first phase that a sentence names. */
export function mentionedPhaseNumber(text: string): string | null {
  return numberIn(PHASE_MENTION.exec(text)) ?? phaseNumber(text);
}

function numberIn(match: RegExpExecArray | null): string | null {
  const number = match?.[1] ?? match?.[2];
  if (!number) return null;
  const chinese = number.length === 1 ? '一二三四五六七八九十'.indexOf(number) : -1;
  if (chinese !== -1) return String(chinese + 1);
  return number.toLowerCase().replace(/[٠-٩]/g, (digit) => String('٠١٢٣٤٥٦٧٨٩'.indexOf(digit)));
}

const PLAN_WORDS =
  '(?:(?:the|my|task|project|implementation|work) )?plan|task|todo|(?:任务|任務)?(?:计划|計劃|計畫|规划|規劃)|任务|任務|' +
  'aufgabenplan|plan de (?:tareas?|trabajo)|خطة(?: المهمة| المهام| العمل)?';
const TITLE_PREFIX = new RegExp(`^[^\\p{L}\\p{N}]*(?:${PLAN_WORDS})(?: ?[:：—–] ?| - |$)`, 'iu');

/** What a title says beyond being a plan: "Fix the importer" for "Task Plan: Fix the importer". */
export function subjectOf(title: string): string {
  return title.replace(TITLE_PREFIX, '');
}
