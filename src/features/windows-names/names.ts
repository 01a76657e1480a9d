/** Windows tools cannot open or delete a file with one of these names, though Node and Git Bash can create it. */
const DEVICE = /^(?:con|prn|aux|nul|conin\$|conout\$|(?:com|lpt)[1-9¹²³]) *(?:\.|$)/i;
const UNUSABLE = /[<>:"|?*]|[^.][. ]+$/;

/** For the model: why a path cannot be written on Windows, if it cannot. */
export function windowsNameProblem(path: string): string | undefined {
  const names = path.replace(/^(?:[\\/]{2}[?.][\\/])?[a-z]:/i, '').split(/[\\/]/);
  const device = names.find((name) => DEVICE.test(name));
  if (device)
    return `"${device}" is a reserved device name on Windows, with any extension. Use another name, such as _${device}.`;
  const unusable = names.find((name) => UNUSABLE.test(name));
  return unusable && `"${unusable}" is not a valid name on Windows. Leave out < > : " | ? * and a final dot or space.`;
}
