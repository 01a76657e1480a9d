// Usage: npm run bench:interfaces [-- words to look for in a scenario's name]
import { INTERFACES, type InterfaceName, type Played, play } from './interfaces.ts';
import { SCENARIOS } from './scenarios.ts';

const wanted = process.argv.slice(2).join(' ').toLowerCase();
const names = Object.keys(INTERFACES) as InterfaceName[];
const row = (cells: string[]): void => console.log(`| ${cells.join(' | ')} |`);
const pair = (usual = 0, tenfold = 0): string => `${Math.round(usual)}, ${Math.round(tenfold)}`;
const span = (runs: Played[], key: 'mb' | 'cpuMs'): string =>
  [Math.min, Math.max].map((end) => Math.round(end(...runs.map((run) => run[key])))).join('–');

console.log('Milliseconds at the usual size, and at ten times that. Memory and CPU are for the latter.\n');
row(['Scenario', 'Usual size', ...names, 'MB', 'CPU ms']);
row(Array(names.length + 4).fill('---'));
for (const scenario of Object.values(SCENARIOS).filter(({ name }) => name.toLowerCase().includes(wanted))) {
  const usual = await play(scenario, scenario.usual, names);
  const tenfold = await play(scenario, scenario.usual * 10, names);
  row([
    scenario.name,
    `${scenario.usual.toLocaleString('en')} ${scenario.unit}`,
    ...names.map((_, at) => pair(usual[at]?.ms, tenfold[at]?.ms)),
    span(tenfold, 'mb'),
    span(tenfold, 'cpuMs'),
  ]);
}
