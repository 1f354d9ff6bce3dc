/** Reading, cutting and running ONNX graphs, and Piper's voices. Only a session loads ONNX Runtime's natives. */
@NullMarked
package dev.antiphon.models.onnx;

import org.jspecify.annotations.NullMarked;
