import { z } from 'zod';

// Zod would try `new Function`, which the Content-Security-Policy forbids. It decides as each schema is made.
z.config({ jitless: true });
