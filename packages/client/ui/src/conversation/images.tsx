import type { ImageRef } from '@dsh/api'
import type { ReactNode } from 'react'
import { useText } from './strings.ts'

const MAX_HEIGHT = 200

export function Images({ images }: { images: ImageRef[] }): ReactNode {
  const t = useText()
  if (!images.length) return null
  return (
    <div className="chat-pictures">
      {images.map(({ id, name, width, height }, index) => {
        const url = `/attachments/${encodeURIComponent(id)}`
        const scale = Math.min(1, MAX_HEIGHT / height)
        return (
          <a key={index} href={url} target="_blank" rel="noreferrer">
            <img src={url} alt={name || t('image')} width={width * scale} height={height * scale} loading="lazy" />
          </a>
        )
      })}
    </div>
  )
}
