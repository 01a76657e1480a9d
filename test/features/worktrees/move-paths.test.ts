import { expect, test } from 'vitest';
import { movePaths } from '../../../src/features/worktrees/folders.ts';

test.each(['cd /app && make', '#!/app/bin/python', 'cc -I/app/include', 'file:///app/a', 'A=/app:b', '请改/app/a.ts'])(
  "the project's path is moved in %s",
  (text) => expect(movePaths(text, '/app', '/copy')).toBe(text.replace('/app', '/copy')),
);

test.each(['pytest tests/app', 'src/app/page.tsx', './app/a', '~/app', '$(pwd)/app', 'http://host:80/app', '/app2'])(
  'another path that holds the same letters stays: %s',
  (text) => expect(movePaths(text, '/app', '/copy')).toBe(text),
);
