/** Snapshot strings shared by the changes tab and the rewind dialog. */
export const SNAPSHOT_TEXTS = {
  en: {
    'skipReason.ignored': 'Ignored',
    'skipReason.large': 'Too large',
    'skipReason.outside': 'Outside the workspace',
    'skipReason.unreadable': 'Not a readable file',
    'skipReason.blocked': 'Path conflict',
    'skipReason.lost': 'Snapshot missing',
    'snapshotGap.home':
      'Changes made by commands are not recorded, because the workspace is or contains your home directory.',
    'snapshotGap.huge': 'Changes made by commands are not recorded, because the workspace is too large ({detail}).',
    'snapshotGap.expired': 'Some of this session’s snapshots have expired.',
    'snapshotGap.failed': 'Some changes were not recorded, because a snapshot failed ({detail}).',
    'snapshotGap.unchecked': 'Commands may have changed excluded directories that are too large to check ({detail}).',
    andMore: 'and {count} more',
  },
  zh: {
    'skipReason.ignored': '已忽略',
    'skipReason.large': '文件过大',
    'skipReason.outside': '在工作区之外',
    'skipReason.unreadable': '不是可读的文件',
    'skipReason.blocked': '路径冲突',
    'skipReason.lost': '快照已丢失',
    'snapshotGap.home': '工作区是主目录或包含主目录，因此不记录命令造成的改动。',
    'snapshotGap.huge': '工作区过大（{detail}），因此不记录命令造成的改动。',
    'snapshotGap.expired': '此会话的部分快照已过期。',
    'snapshotGap.failed': '快照失败（{detail}），部分改动未被记录。',
    'snapshotGap.unchecked': '命令可能改动了因过大而无法检查的已排除目录（{detail}）。',
    andMore: '另有 {count} 个',
  },
}
