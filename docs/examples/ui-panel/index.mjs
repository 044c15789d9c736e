// The page loads a package's browser plugin only while one of its rows is running, so this empty host plugin is required.
export function apply() {}
