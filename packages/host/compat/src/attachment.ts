export { brandId as AttachmentId } from './brand.ts'
