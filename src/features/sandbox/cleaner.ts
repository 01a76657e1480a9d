import { spawnSurvivor } from '../../host/process-tree.ts';

/**
 * If weft is killed, runs the command on the path, once the kernel has had time to end the sandboxed processes. Returns the
 * function that calls this off.
 */
export function cleanUpIfKilled(command: 'rmdir' | 'rm -rf', path: string): () => void {
  const cleaner = spawnSurvivor(`read -r _ || { sleep 0.1; ${command} "$1"; }`, path);
  return () => void cleaner.stdin?.end('\n');
}
