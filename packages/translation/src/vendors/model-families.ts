// Open models that have rules of their own, whoever serves them.

export const MISTRAL = /(mi[sx]|code|dev|magi|mini|pix)s?tral/i;
export const KIMI = /kimi/i;
/** They refuse a forced call, and an earlier reply that has no `reasoning_content`. */
export const THINKS_UNASKED = /deepseek|kimi/i;
