import scriptUrl from '@mermaid-js/tiny/dist/mermaid.tiny.js?url'

interface Mermaid {
  initialize(config: object): void
  render(id: string, source: string): Promise<{ svg: string }>
}

export interface RenderedDiagram {
  url: string
  width: number
}

const MAX_LENGTH = 10_000

/** Syntax that causes a request when Mermaid measures the diagram in the DOM: images, icons and CSS URLs. */
const EXTERNAL_REFERENCE = /\b(img|icon)["']?\s*:|url\s*\(|<img/i

let loading: Promise<Mermaid> | undefined
let diagramCount = 0

/** Renders `source` to an SVG data URL. Inside an `<img>`, the SVG cannot run scripts or make requests. */
export async function renderDiagram(source: string): Promise<RenderedDiagram> {
  if (source.length > MAX_LENGTH) throw new Error(`The source exceeds ${MAX_LENGTH} characters.`)
  if (EXTERNAL_REFERENCE.test(source)) throw new Error('The source references an image.')
  const mermaid = await (loading ??= loadMermaid())
  const config = createThemedConfig()
  // `secure` prevents directives in `source` from overriding these keys.
  mermaid.initialize({ ...config, secure: ['secure', 'themeCSS', 'altFontFamily', ...Object.keys(config)] })
  const { svg } = await mermaid.render(`dsh-diagram-${diagramCount++}`, source)
  // Mermaid returns HTML, and an image must be well-formed XML.
  const root = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg')!
  const xml = new XMLSerializer().serializeToString(root)
  return { url: `data:image/svg+xml,${encodeURIComponent(xml)}`, width: root.viewBox.baseVal.width }
}

/** The single-file build is a classic script that sets a global. */
function loadMermaid(): Promise<Mermaid> {
  return new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement('script'), { src: scriptUrl })
    script.onload = () => resolve(Reflect.get(window, 'mermaid'))
    script.onerror = () => {
      loading = undefined
      reject(new Error('Failed to load Mermaid.'))
    }
    document.head.append(script)
  })
}

function createThemedConfig() {
  const style = getComputedStyle(document.documentElement)
  const getColor = (name: string) => style.getPropertyValue(`--dsw-alias-${name}`).trim()
  const fontFamily = 'system-ui, sans-serif'
  return {
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    htmlLabels: false,
    maxEdges: 200,
    fontFamily,
    theme: 'base',
    // The default look has gradients and shadows, which the rest of the page does not.
    look: 'classic',
    themeVariables: {
      darkMode: style.colorScheme === 'dark',
      fontFamily,
      fontSize: '14px',
      background: getColor('bg-layer-1'),
      primaryColor: getColor('brand-subtle'),
      primaryBorderColor: getColor('brand-primary'),
      primaryTextColor: getColor('label-primary'),
      secondaryColor: getColor('state-business-subtle'),
      tertiaryColor: getColor('bg-layer-2'),
      lineColor: getColor('label-tertiary'),
      edgeLabelBackground: getColor('bg-layer-1'),
      noteBkgColor: getColor('state-warn-subtle'),
      noteTextColor: getColor('label-primary'),
    },
  }
}
