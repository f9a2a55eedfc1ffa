// Makes the account's home folder follow $HOME, so that no default root of any source can lead to a real one.
// The test processes load this, and so does every command that they start.
const os = require('node:os');

const { userInfo } = os;
os.userInfo = () => ({ ...userInfo(), homedir: os.homedir() });
require('node:module').syncBuiltinESMExports();
