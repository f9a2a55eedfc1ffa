import { render } from 'preact';
import { App } from './shell/app.js';
import { applyTheme } from './shell/theme.js';
import { followLinks } from './state/address.js';
import { keepToken } from './state/api.js';
import { keepFocus } from './state/focus.js';
import { watchServer } from './state/server.js';

applyTheme();
followLinks();
keepToken();
keepFocus();
watchServer();
render(<App />, document.body);
