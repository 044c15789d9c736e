// The page's React 19, with the entry points that client plugins built against React 18 import.
import * as react from 'react'
import * as reactDom from 'react-dom'
import * as reactDomClient from 'react-dom/client'
import * as jsxRuntime from 'react/jsx-runtime'

type Props = Record<string, unknown>

/** Static properties of a component that React 19 ignores. */
interface LegacyStatics {
  defaultProps?: Props
  childContextTypes?: object
  /** The component that `memo` wraps. */
  type?: LegacyStatics
}

/** Errors that React 18 code causes under React 19, whose messages do not state the cause. */
const ERROR_CAUSES: [pattern: RegExp, cause: string][] = [
  [
    /Minified React error #525\b|ReactCurrent(Owner|Dispatcher|BatchConfig)|ReactDebugCurrentFrame/,
    'Its bundle contains code of React 18, and the page runs React 19. ' +
      'Rebuild it with react, react/jsx-runtime and react-dom as externals.',
  ],
  [/Minified React error #284\b/, 'React 19 removed string refs. Pass a function or a useRef() object as ref.'],
]

const jsx = wrapElementFactory(jsxRuntime.jsx)

export const REACT_MODULES = {
  react: addDefaultExport({
    ...react,
    createElement: wrapElementFactory(react.createElement),
    createFactory: createRemovedExport('React.createFactory', 'createElement'),
  }),
  'react/jsx-runtime': addDefaultExport({ ...jsxRuntime, jsx, jsxs: wrapElementFactory(jsxRuntime.jsxs) }),
  // React's production build exports jsxDEV as undefined. Its arguments after `key` are only for diagnostics.
  'react/jsx-dev-runtime': addDefaultExport({ Fragment: jsxRuntime.Fragment, jsxDEV: jsx }),
  'react-dom': addDefaultExport({
    ...reactDom,
    ...reactDomClient,
    render: createRemovedExport('ReactDOM.render', 'createRoot(container).render(element)'),
    hydrate: createRemovedExport('ReactDOM.hydrate', 'hydrateRoot(container, element)'),
    unmountComponentAtNode: createRemovedExport('ReactDOM.unmountComponentAtNode', 'root.unmount()'),
    findDOMNode: createRemovedExport('ReactDOM.findDOMNode', 'a ref'),
    unstable_renderSubtreeIntoContainer: createRemovedExport(
      'ReactDOM.unstable_renderSubtreeIntoContainer',
      'createPortal',
    ),
  }),
  'react-dom/client': addDefaultExport({ ...reactDomClient }),
}

/** Returns the React 18 incompatibility that `errorMessage` indicates, if any. */
export function findReactErrorCause(errorMessage: string): string | undefined {
  return ERROR_CAUSES.find(([pattern]) => pattern.test(errorMessage))?.[1]
}

/** Makes `default` the module itself, so that every bundler's interop helper resolves a default import. */
function addDefaultExport(moduleExports: object): object {
  return Object.assign(moduleExports, { default: moduleExports })
}

function createRemovedExport(name: string, replacement: string): () => never {
  return () => {
    throw new Error(`React 19 removed ${name}. Use ${replacement}.`)
  }
}

/** Applies `defaultProps` and rejects legacy context. React 19 would render both with missing values and no error. */
function wrapElementFactory<Rest extends unknown[]>(
  createElement: (type: never, props: Props, ...rest: Rest) => react.ReactElement,
) {
  return (type: LegacyStatics | undefined, props: Props, ...rest: Rest): react.ReactElement => {
    if (type?.childContextTypes) throw new Error('React 19 removed childContextTypes. Use createContext.')
    const defaultProps = type?.defaultProps ?? type?.type?.defaultProps
    return createElement(type as never, defaultProps ? applyDefaults(props, defaultProps) : props, ...rest)
  }
}

function applyDefaults(props: Props | null | undefined, defaultProps: Props): Props {
  const missingEntries = Object.entries(defaultProps).filter(([name]) => props?.[name] === undefined)
  return { ...props, ...Object.fromEntries(missingEntries) }
}
