// OpenCode has a second loader of plugins, which runs a project's even when told to ignore its config. It imports them
// one after another, those of the home first, and nothing waits for it. So a module that never finishes stops it.
await new Promise(() => {});
