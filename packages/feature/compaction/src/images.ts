import { formatImageUri, listImages, createTextBlock, type Block, type ImageRef } from '@dsh/llm'
import { deriveEventMessage, type Fold, type Session } from '@dsh/session'
import { mapBlocks, listNodes, replaceNodeContent, type Node } from './nodes.ts'
import { getLatestRequest } from './request.ts'

export interface ImageLimits {
  maxImages: number
  /** Counted in base64, as a request body carries them. */
  maxImageBytes: number
}

/** Each eviction invalidates the provider's cache, so it frees this fraction of the limits at once. */
const EVICTION_RATIO = 0.5

/** One occurrence of an image in the model's history. */
interface HistoryImage {
  node: Node
  /** Its position among the images of `node`. */
  index: number
  image: ImageRef
  /** Attached to the user's latest request. */
  isRequested: boolean
  /** No reply follows it, so the model has not seen it yet. */
  isPending: boolean
}

/** Lets a step check the limits without scanning the history. */
const imageEvents: Fold<{ seq: number; images: ImageRef[] }[]> = {
  init: () => [],
  apply(events, event) {
    const images = listImages(deriveEventMessage(event)?.content ?? [])
    return images.length ? [...events, { seq: event.seq, images }] : events
  },
}

/** If the images exceed `limits`, evicts a batch of the oldest. The latest request's attachments are exempt. */
export function enforceImageLimits(session: Session, limits: ImageLimits): void {
  const visible = session.fold(imageEvents).flatMap(({ seq, images }) => (session.surface.has(seq) ? images : []))
  if (isWithinLimits(visible, limits)) return
  const candidates = listHistoryImages(session).filter(({ isRequested }) => !isRequested)
  const images = candidates.map(({ image }) => image)
  if (isWithinLimits(images, limits)) return
  // Pending images get the full limits, and the newest image always stays.
  const keepIndex = candidates.findIndex(({ isPending }, index) =>
    isWithinLimits(images.slice(index), limits, isPending ? 1 : 1 - EVICTION_RATIO),
  )
  evictImages(session, candidates.slice(0, keepIndex))
}

/**
 * Evicts the older half of the images, after a server rejected the body size. The latest request's attachments go
 * only when no others are left, and its last one never. Returns whether any image was evicted.
 */
export function evictOlderImages(session: Session): boolean {
  const images = listHistoryImages(session)
  const others = images.filter(({ isRequested }) => !isRequested)
  const batch = others.length ? others.slice(0, Math.ceil(others.length / 2)) : images.slice(0, images.length >> 1)
  evictImages(session, batch)
  return batch.length > 0
}

export function createEvictionNotice(image: ImageRef): Block {
  const label = image.name ? `Image ${image.name}` : 'Image'
  return createTextBlock(`[${label} removed to save context. To view it again, read "${formatImageUri(image)}".]`)
}

function isWithinLimits(images: readonly ImageRef[], { maxImages, maxImageBytes }: ImageLimits, ratio = 1): boolean {
  if (images.length > maxImages * ratio) return false
  return images.reduce((total, { bytes }) => total + Math.ceil(bytes / 3) * 4, 0) <= maxImageBytes * ratio
}

function listHistoryImages(session: Session): HistoryImage[] {
  const nodes = listNodes(session)
  const lastReplyIndex = nodes.findLastIndex(({ message }) => message.role === 'assistant')
  // Matched by attachment, because a summary message may hold them now.
  const attachments = getLatestRequest(session).flatMap(({ content }) => listImages(content))
  const requestedIds = new Set(attachments.map(({ attachmentId }) => attachmentId))
  return nodes.flatMap((node, nodeIndex) =>
    listImages(node.message.content).map((image, index) => ({
      node,
      index,
      image,
      isRequested: node.event.type === 'user/message' && requestedIds.has(image.attachmentId),
      isPending: nodeIndex > lastReplyIndex,
    })),
  )
}

function evictImages(session: Session, batch: readonly HistoryImage[]): void {
  for (const [node, evicted] of Map.groupBy(batch, (entry) => entry.node)) {
    const indices = new Set(evicted.map(({ index }) => index))
    let imageIndex = 0
    const content = mapBlocks(node.message.content, (block) =>
      block.type === 'image' && indices.has(imageIndex++) ? createEvictionNotice(block.attachment) : block,
    )
    replaceNodeContent(session, node, content)
  }
}
