// Tiny has a shell and no other tool, so the suite must not ask it for a file tool.
export default (scripted) => ({ ...scripted, write: undefined });

export const options = { shell: 'sh' };
