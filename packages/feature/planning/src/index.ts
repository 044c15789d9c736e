export * from './goal.ts'
export * from './plan.ts'
export * from './todo.ts'
export * from './views.ts'
