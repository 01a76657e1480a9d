/** What undo says before and while it records a call. */

export const recording = () =>
  ({
    'undo.affects': {
      en: 'Deletes or moves {count} file(s), {size} in all.',
      zh: '将删除或移动 {count} 个文件，共 {size}。',
      ja: '{count} 個のファイル（計 {size}）を削除または移動します。',
      pt: 'Apaga ou move {count} arquivo(s), {size} no total.',
    },
    'undo.outside': {
      en: 'Undo cannot restore these (outside the project): {paths}',
      zh: '撤销无法恢复以下内容（位于项目之外）：{paths}',
      ja: '次は元に戻せません（プロジェクトの外にあります）: {paths}',
      pt: 'Não será possível restaurar (fora do projeto): {paths}',
    },
    'undo.tooLarge': {
      en: 'Undo cannot restore these (too large to save, or unreadable): {paths}',
      zh: '撤销无法恢复以下内容（过大而无法保存，或不可读）：{paths}',
      ja: '次は元に戻せません（大きすぎて保存できないか、読み取れません）: {paths}',
      pt: 'Não será possível restaurar (grande demais para salvar, ou ilegível): {paths}',
    },
    'undo.gitState': {
      en: 'Undo cannot restore version control data: {paths}',
      zh: '撤销无法恢复版本控制数据：{paths}',
      ja: 'バージョン管理のデータは元に戻せません: {paths}',
      pt: 'Não será possível restaurar dados de controle de versão: {paths}',
    },
    'undo.movedIn': {
      en: 'Undo will leave these in place, since it cannot put them back where they came from: {paths}',
      zh: '撤销无法将以下文件放回原处，因此会保留它们：{paths}',
      ja: '次のファイルは移動元に戻せないため、取り消しの際もそのまま残します: {paths}',
      pt: 'Desfazer deixará estes arquivos onde estão, pois não pode devolvê-los à origem: {paths}',
    },
    'undo.narrow.home': {
      en: 'In a home folder, undo covers only edits and the paths that a command names.',
      zh: '在主目录中，撤销仅涵盖编辑以及命令中写明的路径。',
      ja: 'ホームフォルダーでは、元に戻せるのは編集と、コマンドに書かれたパスだけです。',
      pt: 'Na pasta pessoal, desfazer cobre apenas edições e os caminhos que um comando menciona.',
    },
    'undo.narrow.giant': {
      en: 'This folder is too large to scan, so undo covers only edits and the paths that a command names.',
      zh: '此目录过大，无法扫描，因此撤销仅涵盖编辑以及命令中写明的路径。',
      ja: 'このフォルダーは大きすぎて走査できないため、元に戻せるのは編集と、コマンドに書かれたパスだけです。',
      pt: 'Esta pasta é grande demais para varrer; desfazer cobre apenas edições e os caminhos que um comando menciona.',
    },
    'undo.unavailable': {
      en: 'Not run, because no checkpoint for undo could be saved: {detail}. Free some space, or point WEFT_HOME at a writable folder.',
      zh: '未运行，因为无法保存用于撤销的检查点：{detail}。请释放空间，或将 WEFT_HOME 指向可写目录。',
      ja: '取り消し用のチェックポイントを保存できないため、実行しませんでした: {detail}。空き容量を確保するか、WEFT_HOME を書き込み可能なフォルダーにしてください。',
      pt: 'Não executado, pois não foi possível salvar um ponto de restauração: {detail}. Libere espaço ou aponte WEFT_HOME para uma pasta gravável.',
    },
    'undo.unrecorded': {
      en: 'The changes could not be recorded yet: {detail}. Free some space, and weft will complete the record.',
      zh: '暂时无法记录这些更改：{detail}。请释放一些空间，weft 随后会补全记录。',
      ja: '変更をまだ記録できていません: {detail}。空き容量を確保すると、weft が記録を完了します。',
      pt: 'As alterações ainda não puderam ser registradas: {detail}. Libere espaço, e o weft completará o registro.',
    },
  }) as const;
