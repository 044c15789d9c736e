import { createSnapshotStore } from '@dsh/client-runtime'

/** True while any session has a pending request. The sidebar sets it, and the document title displays it. */
export const hasWaitingSession = createSnapshotStore(false)
