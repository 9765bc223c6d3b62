export * from '../neutral.ts';
