/** Has each real language server on PATH report a type error that an edit introduces, in the file and in its user. */
import { detectPlatform } from '../../src/host/platform.ts';
import { call, serveModel } from '../../test/support/model.ts';
import { createWorkspace, type Files } from '../../test/support/workspace.ts';

interface Case {
  files: Files;
  /** The file to edit, and the text to replace in it. Each file also has an old error, which must not be reported. */
  edit: [path: string, old: string, fresh: string];
  reported: RegExp;
}

const CASES: Record<string, Case> = {
  'typescript-language-server': {
    files: {
      'tsconfig.json': {},
      'sum.ts': "export const sum = (a: number) => a;\nexport const stale: number = '';\n",
      'main.ts': "import { sum } from './sum';\nsum(1);\n",
    },
    edit: ['sum.ts', 'a: number', 'a: string'],
    reported: /main\.ts:2: Argument of type/,
  },
  'pyright-langserver': {
    files: {
      'calc.py': 'def total(a: int):\n    return a\nstale: int = ""\n',
      'main.py': 'from calc import total\ntotal(1)\n',
    },
    edit: ['calc.py', 'a: int', 'a: str'],
    reported: /main\.py:2: Argument of type/,
  },
  gopls: {
    files: {
      'go.mod': 'module m\n\ngo 1.21\n',
      'sum.go': 'package main\n\nfunc sum(a int) {}\n\nvar stale int = ""\n',
      'main.go': 'package main\n\nfunc main() { sum(1) }\n',
    },
    edit: ['sum.go', 'a int', 'a string'],
    reported: /main\.go:3: cannot use 1/,
  },
  'rust-analyzer': {
    files: {
      'Cargo.toml': '[package]\nname = "m"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/calc.rs': 'pub fn sum(_a: i32) {}\npub fn other() { let _stale: i32 = true; }\n',
      'src/main.rs': 'mod calc;\nfn main() { calc::sum(1); }\n',
    },
    edit: ['src/calc.rs', '_a: i32', '_a: i32, _b: i32'],
    reported: /main\.rs:2: expected 2 arguments/,
  },
  clangd: {
    files: { 'a.c': 'int first(void) { return stale; }\nint second(void) { return 1; }\n' },
    edit: ['a.c', 'return 1', 'return missing'],
    reported: /a\.c:2: Use of undeclared identifier 'missing'/,
  },
};

async function check(
  program: string,
  { files, edit: [path, old_string, new_string], reported }: Case,
): Promise<boolean> {
  const project = createWorkspace(files);
  const times: number[] = [];
  // The second edit is harmless, and shows what a check costs once the server is warm.
  const steps = [
    call('edit', { path, old_string, new_string }),
    call('edit', { path, old_string: new_string, new_string: ` ${new_string}` }),
  ];
  const model = await serveModel(() => steps[times.push(performance.now()) - 1] ?? 'Done.');
  const { RUSTUP_HOME, CARGO_HOME } = process.env;
  const run = await project.run(['-p', 'task', ...model.flags(), '--mode', 'edit'], {
    env: { RUSTUP_HOME, CARGO_HOME },
  });
  const told = (model.requests.at(-1)?.items ?? [])
    .flatMap((item) => (item.kind === 'user' ? item.text : []))
    .join('\n');
  const ok = reported.test(told) && !told.includes('stale');
  const waits = [1, 2].map((step) => `${Math.round((times[step] ?? 0) - (times[step - 1] ?? 0))} ms`).join(', then ');
  console.log(ok ? `✓ ${program}: ${waits}` : `✗ ${program}\n${told}\n${run.stderr}`);
  model.close();
  project.remove();
  return ok;
}

const { find } = detectPlatform(process.env);
for (const [program, one] of Object.entries(CASES)) {
  if (!find(program)) console.log(`- ${program} is not installed`);
  else if (!(await check(program, one))) process.exitCode = 1;
}
