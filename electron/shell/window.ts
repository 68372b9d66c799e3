import { join } from 'node:path';
import { BrowserWindow, Menu, nativeTheme, screen, shell } from 'electron';
import { codeOf } from '../../shared/base/errors.ts';
import type { RunningServer } from '../server/server.ts';
import { showFailure, showMessage } from './dialogs.ts';
import { guardNavigation } from './guards.ts';
import { contextMenu } from './menu.ts';
import { say, systemLanguage } from './system-language.ts';

export type AppAddress = Pick<RunningServer, 'url' | 'origin'>;

/** The page's `--bg`, so that nothing flashes before it paints or while the window is resized. */
function background(): string {
  return nativeTheme.shouldUseDarkColors ? '#15161a' : '#ffffff';
}

function openLink(url: string): void {
  shell.openExternal(url).catch((error: unknown) => showFailure('The link could not be opened', error));
}

export async function loadApp(window: BrowserWindow, address: AppAddress): Promise<void> {
  try {
    await window.loadURL(address.url);
  } catch (error) {
    // Closing or reloading the window while it loads is no failure.
    if (window.isDestroyed() || codeOf(error) === 'ERR_ABORTED') return;
    // Electron's own message quotes the address, token included.
    throw new Error(`the page at ${address.origin} did not load (${codeOf(error)})`);
  }
}

async function offerReload(window: BrowserWindow, address: AppAddress, reason: string): Promise<void> {
  const response = await showMessage({
    type: 'error',
    message: say('The window stopped working ({0}).', reason),
    detail: say('Runs are not affected.'),
    buttons: [say('Reload'), say('Close Window')],
    cancelId: 1,
    noLink: true,
  });
  if (window.isDestroyed()) return;
  if (response === 0) await loadApp(window, address);
  else window.close();
}

export function createWindow(address: AppAddress): BrowserWindow {
  const room = screen.getPrimaryDisplay().workAreaSize;
  const window = new BrowserWindow({
    // Electron remembers bounds under this name, and fits them to the displays that are attached.
    name: 'main',
    windowStatePersistence: true,
    title: 'Throughline',
    width: Math.min(1440, room.width),
    height: Math.min(900, room.height),
    minWidth: 900,
    minHeight: 560,
    backgroundColor: background(),
    webPreferences: {
      preload: join(import.meta.dirname, 'preload.cjs'),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });

  const followTheme = (): void => window.setBackgroundColor(background());
  nativeTheme.on('updated', followTheme);
  window.on('closed', () => nativeTheme.off('updated', followTheme));

  const contents = window.webContents;
  guardNavigation(contents, address.origin, openLink);
  contents.on('preload-error', (_event, path, error) => console.error(`${path} failed: ${error.message}`));
  contents.on('console-message', ({ level, message }) => {
    if (level === 'error') console.error(`In the page: ${message}`);
  });
  contents.on('context-menu', (_event, target) => {
    const items = contextMenu(target, systemLanguage());
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
  contents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || window.isDestroyed()) return;
    console.error(`The page's process ended: ${reason}.`);
    offerReload(window, address, reason).catch((error: unknown) => showFailure('The window did not reload', error));
  });
  return window;
}
