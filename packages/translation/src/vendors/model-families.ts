// Open models that have rules of their own, whoever serves them.

export const MISTRAL = /(mi[sx]|code|dev|magi|mini|pix)s?tral/i;
export const KIMI = /kimi/i;
/** They refuse a forced call, and an earlier reply that has no `reasoning_content`. */
export const THINKS_UNASKED = /deepseek|kimi/i;
/** They take no image. Their servers refuse every call whose history has one. */
export const TEXT_ONLY = /deepseek-(chat|reasoner|r1|v[34])(?!.*(vl|vision))|gpt-oss|qwen[\d.]*-coder/i;
