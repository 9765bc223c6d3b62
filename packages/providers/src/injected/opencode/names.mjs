export const KEY_VARIABLE = 'OPENCODE_ENDPOINT_KEY';

/** OpenCode hands its whole environment to the programs that it starts. */
export const BLANKED_SECRETS = {
  [KEY_VARIABLE]: '',
  OPENCODE_CONFIG_CONTENT: '',
  OPENCODE_SERVER_PASSWORD: '',
};

/** The config denies every tool under this pattern and the plugin lifts that, so without it no tool is offered. */
export const EVERY_TOOL = '**';
