// Runs in a worker thread and answers each image with its score. Any error ends the thread.
import { parentPort } from 'node:worker_threads';
import * as tf from '@tensorflow/tfjs';
import '@tensorflow/tfjs-backend-wasm';
import { load } from 'nsfwjs/core';
import { MobileNetV2Model } from 'nsfwjs/models/mobilenet_v2';
import { IMAGE_SIDE, type ImageCategory, imageScore, type Likelihoods } from './image-score.ts';

const CATEGORIES: Readonly<Record<string, ImageCategory>> = {
  Neutral: 'neutral',
  Drawing: 'drawing',
  Sexy: 'suggestive',
  Porn: 'explicit',
  Hentai: 'explicit-drawing',
};

// nsfwjs greets on standard output, where the service's log goes.
console.info = (): void => undefined;

if (!(await tf.setBackend('wasm'))) throw new Error('The WebAssembly backend of TensorFlow.js did not start');
const model = await load('MobileNetV2', { modelDefinitions: [MobileNetV2Model] });

parentPort?.on('message', async (pixels: Uint8Array) => {
  const image = tf.tensor3d(pixels, [IMAGE_SIDE, IMAGE_SIDE, 3], 'int32');
  const predictions = await model.classify(image);
  image.dispose();
  const likelihoods = predictions.map(({ className, probability }) => [CATEGORIES[className], probability]);
  parentPort?.postMessage(imageScore(Object.fromEntries(likelihoods) as Likelihoods));
});
