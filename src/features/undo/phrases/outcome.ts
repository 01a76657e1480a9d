/** What undo and redo report of their work. */

export const outcome = () =>
  ({
    'undo.nothing.undo': {
      en: 'Nothing to undo.',
      zh: '没有可撤销的更改。',
      ja: '取り消す変更はありません。',
      pt: 'Nada a desfazer.',
    },
    'undo.nothing.redo': {
      en: 'Nothing to redo.',
      zh: '没有可重做的更改。',
      ja: 'やり直す変更はありません。',
      pt: 'Nada a refazer.',
    },
    'undo.undone': {
      en: 'Undid {count} change(s):',
      zh: '已撤销 {count} 项更改：',
      ja: '{count} 件の変更を取り消しました:',
      pt: 'Alterações desfeitas ({count}):',
    },
    'undo.redone': {
      en: 'Redid {count} change(s):',
      zh: '已重做 {count} 项更改：',
      ja: '{count} 件の変更をやり直しました:',
      pt: 'Alterações refeitas ({count}):',
    },
    'undo.restored': {
      en: 'restored   {path}',
      zh: '已还原  {path}',
      ja: '復元    {path}',
      pt: 'restaurado  {path}',
    },
    'undo.recreated': {
      en: 'recreated  {path}',
      zh: '已重建  {path}',
      ja: '再作成  {path}',
      pt: 'recriado    {path}',
    },
    'undo.removed': {
      en: 'removed    {path}',
      zh: '已删除  {path}',
      ja: '削除    {path}',
      pt: 'removido    {path}',
    },
    'undo.kept': {
      en: 'kept       {path} (changed since)',
      zh: '已保留  {path}（此后有改动）',
      ja: '保持    {path}（その後に変更あり）',
      pt: 'mantido     {path} (alterado depois)',
    },
    'undo.unsaved': {
      en: 'skipped    {path} (no saved copy)',
      zh: '已跳过  {path}（没有保存的副本）',
      ja: '未処理  {path}（保存されたコピーなし）',
      pt: 'ignorado    {path} (sem cópia salva)',
    },
    'undo.failed': {
      en: 'failed     {path} ({detail})',
      zh: '失败    {path}（{detail}）',
      ja: '失敗    {path}（{detail}）',
      pt: 'falhou      {path} ({detail})',
    },
    'undo.occupied': {
      en: 'kept       {path}/ (holds other files)',
      zh: '已保留  {path}/（含有其他文件）',
      ja: '保持    {path}/（ほかのファイルを含む）',
      pt: 'mantido     {path}/ (contém outros arquivos)',
    },
    'undo.retry': {
      en: 'Incomplete. Fix the cause and repeat the command, or repeat it with --yes to leave these files and move on.',
      zh: '未全部完成。请排除原因后重复该命令；或加上 --yes 重复，以保留这些文件并继续。',
      ja: '一部が残っています。原因を取り除いてもう一度実行するか、--yes を付けて再実行し、これらのファイルを残して先へ進んでください。',
      pt: 'Incompleto. Corrija a causa e repita o comando, ou repita-o com --yes para deixar esses arquivos e seguir adiante.',
    },
    'undo.givenUp': {
      en: 'These files stay as they are. The command now goes on with the next turn when you repeat it.',
      zh: '这些文件保持原样。再次运行该命令将处理下一轮。',
      ja: 'これらのファイルはそのまま残します。次に実行すると、その次のターンが対象になります。',
      pt: 'Esses arquivos ficam como estão. Ao repetir o comando, ele passa ao próximo turno.',
    },
    'undo.ignoredFolders': {
      en: 'Undo does not cover ignored folders, so what changed in these stays: {paths}',
      zh: '撤销不涵盖被忽略的文件夹，因此其中的更改将保留：{paths}',
      ja: '無視されたフォルダーは元に戻す対象外のため、次の中の変更は残ります: {paths}',
      pt: 'Desfazer não cobre pastas ignoradas, então o que mudou nestas permanece: {paths}',
    },
    'undo.recoverHint': {
      en: 'Whatever undo replaced is saved: /recover or weft recover brings it back.',
      zh: '撤销所替换的内容均已保存：可用 /recover 或 weft recover 取回。',
      ja: '元に戻す際に置き換えた内容は保存されています。/recover または weft recover で取り戻せます。',
      pt: 'O que foi substituído ao desfazer está salvo: /recover ou weft recover o traz de volta.',
    },
  }) as const;
