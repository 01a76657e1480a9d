#!/usr/bin/env node
// Stands in for a person who consents at once: it follows the redirects back to weft.
await fetch(process.argv[2]);
