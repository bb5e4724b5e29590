"""Prints a hash of a filtered image. OpenCV opens the OpenCL loader with dlopen()."""

import hashlib
import importlib
import sys

numpy = importlib.import_module("numpy")
cv2 = importlib.import_module("cv2")

if not cv2.ocl.useOpenCL():
    sys.exit("OpenCV found no OpenCL device")
image = cv2.UMat(numpy.random.default_rng(1).integers(256, size=(96, 128, 3), dtype=numpy.uint8))
gray = cv2.resize(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY), (200, 150))
_, mask = cv2.threshold(cv2.medianBlur(gray, 3), 128, 255, cv2.THRESH_BINARY)
print(hashlib.sha256(cv2.absdiff(gray, mask).get().tobytes()).hexdigest())
