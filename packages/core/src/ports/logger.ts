/** The part of a structured logger that the runtime uses. A pino logger fits. */
export interface Logger {
  info(fields: object, message: string): void;
  error(fields: object, message: string): void;
}

export const ERRORS_TO_CONSOLE: Logger = {
  info: () => {},
  error: (fields, message) => console.error(message, fields),
};
