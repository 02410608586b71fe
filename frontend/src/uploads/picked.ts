/** A file to upload. `name` is its path below the folder that was dropped or chosen. */
export interface Picked {
  name: string;
  file: File;
}

const isHidden = (path: string) => path.split("/").some((part) => part.startsWith("."));

export function fromInput(files: File[]): Picked[] {
  return files
    .map((file) => ({ file, name: file.webkitRelativePath.split("/").slice(1).join("/") || file.name }))
    .filter(({ name }) => !isHidden(name));
}

async function entriesOf(folder: FileSystemDirectoryEntry): Promise<FileSystemEntry[]> {
  const reader = folder.createReader();
  const entries: FileSystemEntry[] = [];
  // Each call gives only some of a folder's entries.
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((resolve, reject) =>
      reader.readEntries(resolve, reject),
    );
    if (!some.length) return entries;
    entries.push(...some);
  }
}

async function filesAt(entry: FileSystemEntry, name: string): Promise<Picked[]> {
  if (isHidden(name)) return [];
  if (entry.isFile) {
    return [
      {
        name,
        file: await new Promise<File>((resolve, reject) =>
          (entry as FileSystemFileEntry).file(resolve, reject),
        ),
      },
    ];
  }
  const inside = await entriesOf(entry as FileSystemDirectoryEntry);
  return (
    await Promise.all(inside.map((child) => filesAt(child, name ? `${name}/${child.name}` : child.name)))
  ).flat();
}

export async function fromDrop(transfer: DataTransfer): Promise<Picked[]> {
  const entries = [...transfer.items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  // Several folders keep their own names, which tell their files apart.
  const found = entries.map((entry) =>
    filesAt(entry, entry.isDirectory && entries.length === 1 ? "" : entry.name),
  );
  return (await Promise.all(found)).flat();
}
