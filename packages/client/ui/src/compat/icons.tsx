import * as lucide from 'lucide-react'
import type { ComponentType } from 'react'

const LUCIDE_ICONS = new Map<string, lucide.LucideIcon>(
  Object.entries({
    Add: lucide.Plus,
    AgentPreset: lucide.Bot,
    Api: lucide.Plug,
    Archive: lucide.Archive,
    ArrowDown: lucide.ArrowDown,
    ArrowLeft: lucide.ArrowLeft,
    ArrowRight: lucide.ArrowRight,
    ArrowUp: lucide.ArrowUp,
    Branch: lucide.GitBranch,
    Browse: lucide.BookOpenText,
    Check: lucide.Check,
    Checklist: lucide.ListChecks,
    ChevronDown: lucide.ChevronDown,
    ChevronLeft: lucide.ChevronLeft,
    ChevronRight: lucide.ChevronRight,
    ChevronUp: lucide.ChevronUp,
    Clock: lucide.Clock,
    Close: lucide.X,
    Code: lucide.Code,
    Copy: lucide.Copy,
    CordisPlugin: lucide.Puzzle,
    Dark: lucide.Moon,
    Data: lucide.Database,
    Dislike: lucide.ThumbsDown,
    Download: lucide.Download,
    Edit: lucide.Pencil,
    Ellipsis: lucide.Ellipsis,
    Enhance: lucide.WandSparkles,
    File: lucide.File,
    Folder: lucide.Folder,
    FolderClose: lucide.Folder,
    FolderOpen: lucide.FolderOpen,
    Followsystem: lucide.Monitor,
    Fullscreen: lucide.Maximize,
    Globe: lucide.Globe,
    Goal: lucide.Target,
    Image: lucide.Image,
    Info: lucide.Info,
    Inspect: lucide.ScanSearch,
    Light: lucide.Sun,
    Like: lucide.ThumbsUp,
    Link: lucide.Link,
    ListPen: lucide.ListTodo,
    Loading: lucide.LoaderCircle,
    Minus: lucide.Minus,
    NewChat: lucide.MessageSquarePlus,
    PanelLeft: lucide.PanelLeft,
    Paperclip: lucide.Paperclip,
    Pause: lucide.Pause,
    Personalization: lucide.SlidersHorizontal,
    Play: lucide.Play,
    Plus: lucide.Plus,
    ProjectAdd: lucide.FolderPlus,
    Question: lucide.CircleQuestionMark,
    Queue: lucide.ListOrdered,
    Refresh: lucide.RefreshCw,
    RightUp: lucide.ArrowUpRight,
    Search: lucide.Search,
    Send: lucide.Send,
    Settings: lucide.Settings,
    Share: lucide.Share2,
    Skill: lucide.ScrollText,
    Sparkle: lucide.Sparkles,
    Stop: lucide.Square,
    Think: lucide.Brain,
    Trash: lucide.Trash2,
    TriangleRight: lucide.Play,
    Upload: lucide.Upload,
    User: lucide.User,
    Warning: lucide.TriangleAlert,
  }),
)

const ICON_NAME_PATTERN = /^Icon(.+?)(Outline|Fill)?(\d+|Medium|Regular)?$/
const iconCache = new Map<string, ComponentType<lucide.LucideProps>>()

/** Returns the icon for a `name` such as `IconPlusOutline16` or `IconPlusOutlineRegular`. The fallback is a circle. */
export function getIconByName(name: string): ComponentType<lucide.LucideProps> {
  if (!iconCache.has(name)) {
    const [, baseName = '', , suffix] = ICON_NAME_PATTERN.exec(name) ?? []
    const LucideIcon = LUCIDE_ICONS.get(baseName) ?? lucide.Circle
    iconCache.set(name, ({ size = Number(suffix) || 16, ...rest }) => <LucideIcon size={size} {...rest} />)
  }
  return iconCache.get(name)!
}
