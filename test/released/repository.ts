import type { Workspace } from '../support/workspace.ts';

/** Makes the project a repository whose one commit always has the same id, because undo's records name it. */
export function initRepository(project: Workspace): void {
  const author = 'test <test@example.invalid> 0 +0000';
  project.git('init', '-b', 'main');
  const tree = project.git('write-tree').trim();
  project.write({ '../commit': `tree ${tree}\nauthor ${author}\ncommitter ${author}\n\nStart\n` });
  project.git('update-ref', 'HEAD', project.git('hash-object', '-t', 'commit', '-w', project.path('../commit')).trim());
}
