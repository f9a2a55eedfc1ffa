// What `install meaning` fetches, to the byte. A change here takes a new `EDITION`.
import { FILES } from '../../../search/meaning/model-state.js';

export interface PackagePin {
  readonly name: string;
  readonly version: string;
  /** Of the tarball, as is the hash. */
  readonly bytes: number;
  readonly sha512: string;
  /** The files to keep, but for compiled code. */
  readonly keep: RegExp;
}

export interface FilePin {
  /** In the model's repository. */
  readonly path: string;
  /** In our folder. */
  readonly name: string;
  readonly bytes: number;
  readonly sha256: string;
}

export interface Pins {
  readonly repository: string;
  readonly commit: string;
  readonly files: readonly FilePin[];
  readonly packages: readonly PackagePin[];
  /** Those that the runtime has compiled code for. */
  readonly platforms: readonly string[];
}

export const PINS: Pins = {
  repository: 'Xenova/all-MiniLM-L6-v2',
  commit: '751bff37182d3f1213fa05d7196b954e230abad9',
  files: [
    {
      path: 'tokenizer.json',
      name: FILES.tokenizer,
      bytes: 711_661,
      sha256: 'da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0',
    },
    {
      path: 'onnx/model_quantized.onnx',
      name: FILES.model,
      bytes: 22_972_370,
      sha256: 'afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1',
    },
  ],
  // The runtime's other dependencies serve only its install script.
  packages: [
    {
      name: 'onnxruntime-node',
      version: '1.31.1',
      bytes: 115_391_311,
      sha512: 'ijnSghbDHVWaQ2nDPmVccPlCHI8kH1Mx1aJ4a/qzRP16bBcVs4E3EqZQKZCkhWnbqN1tuQWxagimFtDpbPYYQw==',
      keep: /^(package\.json|dist\/[\w-]+\.js)$/,
    },
    {
      name: 'onnxruntime-common',
      version: '1.31.1',
      bytes: 72_322,
      sha512: 'F+nnYNiQtmNJ95V6R/isBJqiVpdANCrsMEg1OaF+Bkbl3GAtzWLR7Ng17Ld0QtYtYJyotOHPJzOQn1Y6PLZjpg==',
      keep: /^(package\.json|dist\/cjs\/[\w-]+\.js(on)?)$/,
    },
    {
      name: '@huggingface/tokenizers',
      version: '0.2.0',
      bytes: 87_011,
      sha512: 'LidMHe1FpcSYH4vcSjXooda34pC0M8m1gmDOv7SQi6Iv+ib1zX7J3sHBCC9/3FPCkn2k1b55FneVqMRxrr99pg==',
      keep: /^(package\.json|LICENSE|dist\/tokenizers\.cjs)$/,
    },
  ],
  platforms: ['linux/x64', 'linux/arm64', 'darwin/arm64', 'win32/x64', 'win32/arm64'],
};
