// The worker shares its code with dsh, which targets the latest Node, but runs on Node 20.9, as in E2B's default image.
// This module must be evaluated before any other module of the worker.
import 'core-js/stable/index.js'
import type { BinaryToTextEncoding } from 'node:crypto'

// The bundler turns a default import into a copy, which other modules would not see.
const crypto = require('node:crypto') as typeof import('node:crypto')

function computeHash(algorithm: string, data: string | Uint8Array, encoding: BinaryToTextEncoding | 'buffer' = 'hex') {
  const digest = crypto.createHash(algorithm).update(data).digest()
  return encoding === 'buffer' ? digest : digest.toString(encoding)
}

crypto.hash ??= computeHash as typeof crypto.hash
if (!Object.hasOwn(process, 'getBuiltinModule')) process.getBuiltinModule = require
