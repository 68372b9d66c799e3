import { expect, test } from 'vitest';
import { timeAxis } from '../../../../../renderer/views/overview/time-axis.ts';

test('a day lies where its date puts it, however few days have calls', () => {
  const axis = timeAxis('2024-01-01', '2026-09-26');
  expect(axis.place('2024-01-01')).toEqual({ left: 0, width: expect.closeTo(0.1, 3) });
  expect(axis.place('2025-01-01').left).toBeCloseTo(36.6, 2);
  expect(axis.place('2026-09-26').left).toBeCloseTo(99.9, 2);
  expect(axis.ticks).toContain('2025-01-01');
});

test('a short period names each of its days once', () => {
  expect(timeAxis('2026-03-02', '2026-03-02').ticks).toEqual(['2026-03-02']);
  expect(timeAxis('2026-03-02', '2026-03-04').ticks).toEqual(['2026-03-02', '2026-03-03', '2026-03-04']);
});

test('no period names so many days that their names overlap', () => {
  for (let days = 0; days < 800; days++) {
    const last = new Date(Date.UTC(2026, 1, 12 + days)).toISOString().slice(0, 10);
    expect(timeAxis('2026-02-12', last).ticks.length, last).toBeLessThanOrEqual(6);
  }
});
