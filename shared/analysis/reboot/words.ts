/** How notes name their parts and leave blanks, in the languages that the plan reader knows. */

function label(...alternatives: string[]): RegExp {
  return new RegExp(`^[^\\p{L}]*(?:${alternatives.join('|')})(?: ?[(（][^()（）]*[)）])?[^\\p{L}\\p{N}]*$`, 'iu');
}

export const ERRORS = label(
  '(?:(?:known|open|current) )?(?:errors?|issues?|problems?|failures?|blockers?)' +
    '(?: (?:encountered|log|found|hit|(?:and|&) \\w+))?|what went wrong',
  '(?:遇到的|发现的|發現的|已知|阻塞)(?:关键|關鍵)?(?:错误|錯誤|问题|問題)|(?:错误|錯誤)(?:记录|記錄|日志|日誌)?|(?:问题|問題)(?:记录|記錄)',
  '(?:aufgetretene )?(?:fehler|probleme)|fehlerprotokoll',
  '(?:errores|error|problemas)(?: encontrados)?|registro de errores',
  '(?:سجل )?(?:ال)?(?:أخطاء|خطأ|مشاكل)(?: التي تمت مواجهتها)?',
);

/** Parts of a log that are not the record of what was done. */
export const NOT_WORK = label(
  'test results?|files?(?: [\\w/ ]+)?|notes?(?: .+)?|started|phase|timestamp|to-?do|remaining(?: \\w+)?|.*reboot.*',
  '(?:测试|測試)(?:结果|結果|记录|記錄)|(?:创建|建立)/修改的.+|开始时间|開始時間|.*(?:重启|重啟)(?:检查|檢查|测试|測試)',
  'testergebnisse|gestartet|.*dateien|.*neustart.*',
  'resultados de .*pruebas?|inicio|archivos .+|.*reinicio.*',
  'نتائج الاختبار.*|الملفات .+',
);

export const SELF_CHECK = {
  goal: label("what(?:'s|’s| is) the goal", '目[标標]是什[么麼]'),
  position: label('where (?:am i|are we)', '我在哪[里裡]'),
  done: label('what (?:have i|have we|was) done(?: last)?', '我做了什[么麼]'),
  next: label('where (?:am i|are we) going|what comes next', '我要去哪[里裡]'),
};

const BLANK = label(
  'tbd|tbc|todo|n/a|to be (?:determined|decided|filled in|written)|phase x|remaining phases|see above|see \\S+\\.md',
  '待(?:记录|記錄|填写|填寫|补充|補充|定)|[阶階]段 ?x|剩[余餘][阶階]段|[见見]上方.*',
);
const NOTHING = label(
  '(?:none|nothing|no (?:errors?|issues?|problems?|blockers?))(?: (?:yet|so far|encountered|recorded|found))*',
  '[暂暫]?[无無]|keine|ninguno|لا يوجد',
);
const SLOT = /^(?:\[[^\]]*\]|<[^>]*>|\{\{[^}]*\}\}|【[^】]*】)[.。]?$/;

/** A slot that a template left to be filled: "[One sentence describing the end state]", "TBD", "-". */
export function isPlaceholder(text: string): boolean {
  return !/\p{L}/u.test(text) || SLOT.test(text) || BLANK.test(text);
}

export function saysNothing(text: string): boolean {
  return NOTHING.test(text);
}
