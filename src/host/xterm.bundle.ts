import xterm from '@xterm/headless';

export const { Terminal } = xterm;
export type Terminal = InstanceType<typeof Terminal>;
