"""Chapter 7: Convolutional networks

A fully connected (Affine) layer sees an image as one long row, and does not know
which pixels are neighbours. A convolution slides a small filter over the image
instead, so what it learns in one place works in every place.

A batch of images has shape (N, C, H, W): images, channels, height and width.
First comes the padding: pad rows or columns of zeros on each of the four sides.
Then a window starts at the top left, and moves stride pixels at a time, across
and down. A window that would stick out is left out, so the number of places is:

    out_h = (H + 2 * pad - filter_h) // stride + 1
    out_w = (W + 2 * pad - filter_w) // stride + 1

When all of this chapter passes, ch07.mnist trains your SimpleConvNet with your
Adam from chapter 6. Let NumPy handle the whole batch at once if you can. Loops
over the places of a window are fine. With a Python loop over every single
number, you get a smaller problem for the same points.
"""

from typing import Any

import numpy as np

if __package__:
    from .ch04_learning import numerical_gradient
    from .ch05_backprop import Affine, Relu, SoftmaxWithLoss
else:
    from ch04_learning import numerical_gradient
    from ch05_backprop import Affine, Relu, SoftmaxWithLoss

Array = np.ndarray


### FORMULA H_{\text{out}} = \frac{H + 2P - F_H}{S} + 1
def conv_output_size(input_size: int, filter_size: int, stride: int = 1, pad: int = 0) -> int:
    """Extra: return in how many places a filter fits along one side of an image.

    An extra earns no points and nothing else needs it, so you may skip it.

    The image has input_size pixels on that side, and pad more at each end. The
    filter fits at least once, and moves stride pixels at a time.

    Only sizes that leave no pixels over are graded, and a float such as 3.0
    passes, as in the book's code. To use the result as a shape, make it an int,
    and leave out a last window that would stick out.

    >>> conv_output_size(28, 5), conv_output_size(7, 3, 2, 1)
    (24, 4)
    """
    ### BEGIN SOLUTION
    return (input_size + 2 * pad - filter_size) // stride + 1
    ### END SOLUTION


def pad_image(image: Array, pad: int) -> Array:
    """Extra: put a border of zeros around one image.

    An extra earns no points and nothing else needs it, so you may skip it.

    image has shape (height, width). The border is pad pixels wide on each of the
    four sides, so the result has shape (height + 2 * pad, width + 2 * pad).
    pad may be 0.

    >>> pad_image(np.array([[1.0, 2.0]]), 1)
    array([[0., 0., 0., 0.],
           [0., 1., 2., 0.],
           [0., 0., 0., 0.]])
    """
    ### BEGIN SOLUTION
    height, width = image.shape
    padded = np.zeros((height + 2 * pad, width + 2 * pad))
    padded[pad : pad + height, pad : pad + width] = image
    return padded
    ### END SOLUTION


### FORMULA y_{ij} = \sum_{p,q} x_{iS+p,\,jS+q} \, k_{pq}
def convolve_image(image: Array, kernel: Array, stride: int = 1, pad: int = 0) -> Array:
    """Extra: slide one filter over one image with one channel, in plain loops.

    An extra earns no points and nothing else needs it, so you may skip it.

        image         (H, W)
        kernel        (filter_h, filter_w)
        the result    (out_h, out_w)

        out_h = (H + 2 * pad - filter_h) // stride + 1
        out_w = (W + 2 * pad - filter_w) // stride + 1

    kernel is the filter. First add pad zeros on all four sides of the image. A
    window of the filter's size then starts at the top left, and moves stride
    pixels at a time. It fits at least once, and one that would stick out is left
    out. In each place, multiply the window by the filter, element by element,
    and add up the products. The filter is not flipped, and there is no bias.

    im2col, which comes next, cuts out the same windows for a whole batch.

    >>> image = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]])
    >>> convolve_image(image, np.array([[1.0, 0.0], [0.0, 10.0]]))
    array([[51., 62.],
           [84., 95.]])
    """
    ### BEGIN SOLUTION
    padded = np.pad(image, pad)
    filter_h, filter_w = kernel.shape
    out_h = (padded.shape[0] - filter_h) // stride + 1
    out_w = (padded.shape[1] - filter_w) // stride + 1

    out = np.zeros((out_h, out_w))
    for i in range(out_h):
        for j in range(out_w):
            top, left = i * stride, j * stride
            window = padded[top : top + filter_h, left : left + filter_w]
            out[i, j] = np.sum(window * kernel)
    return out
    ### END SOLUTION


### FORMULA H_{\text{out}} = \left\lfloor \frac{H + 2P - F_H}{S} \right\rfloor + 1
def im2col(input_data: Array, filter_h: int, filter_w: int, stride: int = 1, pad: int = 0) -> Array:
    """Copy every window of a batch of images into a row of its own.

    After this, applying all filters in all places is one matrix product.

        input_data    (N, C, H, W)
        the result    (N * out_h * out_w, C * filter_h * filter_w)

        out_h = (H + 2 * pad - filter_h) // stride + 1
        out_w = (W + 2 * pad - filter_w) // stride + 1

    The windows are cut from the images after pad zeros are added on all four
    sides. A row is one window, ordered by channel, then row, then column. The
    rows are ordered by image, then output row, then output column. Neither the
    images nor the windows need be square.

    np.pad adds the zeros. For each place of the window, one slice then cuts it
    from all images and all channels at once.

    >>> image = np.array([[1.0, 2.0, 3.0], [4.0, 5.0, 6.0], [7.0, 8.0, 9.0]])
    >>> im2col(image.reshape(1, 1, 3, 3), 2, 2)
    array([[1., 2., 4., 5.],
           [2., 3., 5., 6.],
           [4., 5., 7., 8.],
           [5., 6., 8., 9.]])
    """
    ### BEGIN SOLUTION
    padded = np.pad(input_data, [(0, 0), (0, 0), (pad, pad), (pad, pad)])
    N, C, padded_h, padded_w = padded.shape
    tops = range(0, padded_h - filter_h + 1, stride)
    lefts = range(0, padded_w - filter_w + 1, stride)

    windows = np.zeros((N, len(tops), len(lefts), C, filter_h, filter_w))
    for i, top in enumerate(tops):
        for j, left in enumerate(lefts):
            windows[:, i, j] = padded[:, :, top : top + filter_h, left : left + filter_w]
    return windows.reshape(-1, C * filter_h * filter_w)
    ### END SOLUTION


def col2im(
    col: Array,
    input_shape: tuple[int, ...],
    filter_h: int,
    filter_w: int,
    stride: int = 1,
    pad: int = 0,
) -> Array:
    """Add every row back onto the window that it came from: the backward pass of im2col.

        col           (N * out_h * out_w, C * filter_h * filter_w)    ordered as in im2col
        the result    input_shape = (N, C, H, W)

    It does not undo im2col. A pixel that lies in several windows was copied
    several times, so its gradient is the sum of what all the copies get. A pixel
    that lies in no window gets 0. What lands on the padding is thrown away.

    >>> col2im(np.ones((4, 4)), (1, 1, 3, 3), 2, 2)  # how many windows hold each pixel
    array([[[[1., 2., 1.],
             [2., 4., 2.],
             [1., 2., 1.]]]])
    """
    ### BEGIN SOLUTION
    N, C, H, W = input_shape
    padded = np.zeros((N, C, H + 2 * pad, W + 2 * pad))
    tops = range(0, H + 2 * pad - filter_h + 1, stride)
    lefts = range(0, W + 2 * pad - filter_w + 1, stride)

    windows = col.reshape(N, len(tops), len(lefts), C, filter_h, filter_w)
    for i, top in enumerate(tops):
        for j, left in enumerate(lefts):
            padded[:, :, top : top + filter_h, left : left + filter_w] += windows[:, i, j]
    return padded[:, :, pad : pad + H, pad : pad + W]
    ### END SOLUTION


### FORMULA y_{n,f,i,j} = b_f + \sum_{c,p,q} W_{f,c,p,q} \; x_{n,\,c,\,iS+p,\,jS+q}
class Convolution:
    """A layer that slides FN filters over each image.

    In each place, multiply the window by a filter element by element, add it all
    up, and add that filter's bias. The filter is not flipped. Each filter makes
    one channel of the result: a feature map.

        x, dx               (N, C, H, W)             W, dW   (FN, C, filter_h, filter_w)
        the result, dout    (N, FN, out_h, out_w)    b, db   (FN,)

    stride, pad, out_h and out_w are as in im2col. With the windows as the rows
    of one matrix, and the filters as the columns of another, this is an Affine
    layer. The rest is moving axes: reshape only cuts the same run of numbers
    into other lengths, and it takes transpose to change their order.

    >>> layer = Convolution(np.array([[[[1.0, -1.0]]]]), np.array([10.0]))
    >>> layer.forward(np.array([[[[5.0, 3.0, 4.0]]]]))
    array([[[[12.,  9.]]]])
    >>> layer.backward(np.array([[[[1.0, 3.0]]]]))
    array([[[[ 1.,  2., -3.]]]])
    >>> layer.dW, layer.db
    (array([[[[14., 15.]]]]), array([4.]))
    """

    def __init__(self, W: Array, b: Array, stride: int = 1, pad: int = 0) -> None:
        """Keep W and b themselves, not copies: training changes them in place."""
        ### BEGIN SOLUTION
        self.W = W
        self.b = b
        self.stride = stride
        self.pad = pad
        ### END SOLUTION

    def forward(self, x: Array) -> Array:
        """Return the result, shape (N, FN, out_h, out_w). Use im2col and a matrix product.

        The product has a row for each window and a column for each filter, so
        its numbers come in the order (N, out_h, out_w, FN).
        """
        ### BEGIN SOLUTION
        FN, _, filter_h, filter_w = self.W.shape
        N, _, height, _ = self.x_shape = x.shape
        out_h = (height + 2 * self.pad - filter_h) // self.stride + 1

        self.col = im2col(x, filter_h, filter_w, self.stride, self.pad)
        out = self.col @ self.W.reshape(FN, -1).T + self.b
        return out.reshape(N, out_h, -1, FN).transpose(0, 3, 1, 2)
        ### END SOLUTION

    def backward(self, dout: Array) -> Array:
        """Set self.dW and self.db afresh, and return dx.

        Retrace forward from its end. Give dout a row for each window and a column
        for each filter. Work out the three gradients as Affine does. Then give dW
        the shape of W, and turn the gradient of the windows into dx with col2im.
        """
        ### BEGIN SOLUTION
        FN, _, filter_h, filter_w = self.W.shape
        rows = dout.transpose(0, 2, 3, 1).reshape(-1, FN)
        self.db = rows.sum(axis=0)
        self.dW = (rows.T @ self.col).reshape(self.W.shape)
        dcol = rows @ self.W.reshape(FN, -1)
        return col2im(dcol, self.x_shape, filter_h, filter_w, self.stride, self.pad)
        ### END SOLUTION


### FORMULA y_{n,c,i,j} = \max_{p,q} \; x_{n,\,c,\,iS+p,\,jS+q}
class Pooling:
    """Max pooling: a layer that keeps only the largest number of each window.

    The image shrinks, and a shift by one pixel hardly changes it. Each channel
    is pooled on its own, and there is nothing to learn.

        x, dx    (N, C, H, W)        the result, dout    (N, C, out_h, out_w)

    The windows are pool_h by pool_w, and stride, out_h and out_w are as in
    im2col. The windows may overlap, and x may be negative. pad adds zeros as in
    im2col, but pooling seldom uses it: only pad = 0 is graded.

    >>> layer = Pooling(2, 2, 2)
    >>> layer.forward(np.array([[[[1.0, 5.0, 2.0, 0.0], [3.0, 4.0, 8.0, 6.0]]]]))
    array([[[[5., 8.]]]])
    >>> layer.backward(np.array([[[[7.0, 9.0]]]]))
    array([[[[0., 7., 0., 0.],
             [0., 0., 9., 0.]]]])
    """

    def __init__(self, pool_h: int, pool_w: int, stride: int, pad: int = 0) -> None:
        """Keep the settings."""
        ### BEGIN SOLUTION
        self.pool_h = pool_h
        self.pool_w = pool_w
        self.stride = stride
        self.pad = pad
        ### END SOLUTION

    def forward(self, x: Array) -> Array:
        """Return the largest number of each window, and remember where it was. Do not change x.

        A row of im2col holds the windows of all C channels, one after another.
        So the largest numbers come in the order (N, out_h, out_w, C).
        """
        ### BEGIN SOLUTION
        N, C, height, _ = self.x_shape = x.shape
        out_h = (height + 2 * self.pad - self.pool_h) // self.stride + 1

        col = im2col(x, self.pool_h, self.pool_w, self.stride, self.pad)
        windows = col.reshape(-1, self.pool_h * self.pool_w)  # a row for each channel's window
        self.winners = windows.argmax(axis=1)
        largest = windows[np.arange(len(windows)), self.winners]
        return largest.reshape(N, out_h, -1, C).transpose(0, 3, 1, 2)
        ### END SOLUTION

    def backward(self, dout: Array) -> Array:
        """Return dx: each number of dout goes to the pixel that was largest in its window.

        A pixel that won several windows gets the sum, and one that won none gets
        0. If pixels tie, pick one of them. Ties are not graded. Put each number in
        its place in a matrix of zeros shaped like the windows, and call col2im.
        """
        ### BEGIN SOLUTION
        dwindows = np.zeros((dout.size, self.pool_h * self.pool_w))
        dwindows[np.arange(dout.size), self.winners] = dout.transpose(0, 2, 3, 1).ravel()
        dcol = dwindows.reshape(-1, dout.shape[1] * self.pool_h * self.pool_w)
        return col2im(dcol, self.x_shape, self.pool_h, self.pool_w, self.stride, self.pad)
        ### END SOLUTION


class SimpleConvNet:
    """A convolutional network: one stage that finds patterns, and two that weigh them.

        x -> Convolution(W1, b1) -> Relu -> Pooling(2, 2, 2) -> flatten
          -> Affine(W2, b2) -> Relu -> Affine(W3, b3) -> scores -> SoftmaxWithLoss

    To flatten is to reshape (N, C, H, W) to (N, C * H * W), and to reshape the
    gradient back on the way back. Do it in this class, unless your Affine of
    chapter 5 does it by itself.

    In every method, x has shape (N, C, H, W), and t is one-hot with shape
    (N, output_size). Each method earns its own points.

    >>> net = SimpleConvNet()
    >>> net.params["W2"].shape  # 30 channels of 24 by 24, pooled to 12 by 12
    (4320, 100)
    >>> round(net.loss(np.ones((2, 1, 28, 28)), np.eye(10)[[3, 7]]), 1)  # about -log(1/10)
    2.3
    """

    def __init__(
        self,
        input_dim: tuple[int, int, int] = (1, 28, 28),
        conv_param: dict[str, int] = {"filter_num": 30, "filter_size": 5, "pad": 0, "stride": 1},  # noqa: B006
        hidden_size: int = 100,
        output_size: int = 10,
        weight_init_std: float = 0.01,
    ) -> None:
        """Set self.params to a dict of six float arrays, and make the layers from those arrays.

            "W1"  (filter_num, C, filter_size, filter_size)    "b1"  (filter_num,)
            "W2"  (pooled, hidden_size)                        "b2"  (hidden_size,)
            "W3"  (hidden_size, output_size)                   "b3"  (output_size,)

        input_dim is (C, H, W). conv_param holds the Convolution's four settings:
        only read it. pooled is how many numbers one image has after pooling. You
        may assume that H equals W, that the filter's steps fit the padded image
        exactly, and that the convolution's out_h is even.

        The weights are Gaussian random numbers times weight_init_std, and the
        biases are zeros. Keep the layers in self, under any names you like. The
        default sizes are the book's, and are not graded.
        """
        ### BEGIN SOLUTION
        channels, height, _ = input_dim
        filter_num, size = conv_param["filter_num"], conv_param["filter_size"]
        stride, pad = conv_param["stride"], conv_param["pad"]
        out_h = (height + 2 * pad - size) // stride + 1
        pooled = filter_num * (out_h // 2) ** 2

        W1 = weight_init_std * np.random.randn(filter_num, channels, size, size)
        W2 = weight_init_std * np.random.randn(pooled, hidden_size)
        W3 = weight_init_std * np.random.randn(hidden_size, output_size)
        b1, b2, b3 = np.zeros(filter_num), np.zeros(hidden_size), np.zeros(output_size)
        self.params = {"W1": W1, "b1": b1, "W2": W2, "b2": b2, "W3": W3, "b3": b3}
        self.image_layers: list[Any] = [Convolution(W1, b1, stride, pad), Relu(), Pooling(2, 2, 2)]
        self.flat_layers: list[Any] = [Affine(W2, b2), Relu(), Affine(W3, b3)]
        self.last_layer = SoftmaxWithLoss()
        ### END SOLUTION

    def predict(self, x: Array) -> Array:
        """Return the scores, shape (N, output_size). No softmax is applied here."""
        ### BEGIN SOLUTION
        for layer in self.image_layers:
            x = layer.forward(x)
        self.pooled_shape = x.shape
        x = x.reshape(len(x), -1)
        for layer in self.flat_layers:
            x = layer.forward(x)
        return x
        ### END SOLUTION

    def loss(self, x: Array, t: Array) -> float:
        """Return what the SoftmaxWithLoss layer gives for the scores and t."""
        ### BEGIN SOLUTION
        scores = self.predict(x)
        return self.last_layer.forward(scores, t)
        ### END SOLUTION

    def accuracy(self, x: Array, t: Array, batch_size: int = 100) -> float:
        """Return the accuracy, from 0 to 1: the share of images whose highest score is right.

        Predict batch_size images at a time, since the windows of a whole data
        set would fill the memory. You may assume that N is a multiple of batch_size.
        """
        ### BEGIN SOLUTION
        labels = t.argmax(axis=1)
        right = 0
        for start in range(0, len(x), batch_size):
            batch = slice(start, start + batch_size)
            right += np.sum(self.predict(x[batch]).argmax(axis=1) == labels[batch])
        return right / len(x)
        ### END SOLUTION

    def numerical_gradient(self, x: Array, t: Array) -> dict[str, Array]:
        """Return the numerical gradient of the loss, with the keys and shapes of params.

        With it, your gradient_check of chapter 5 can test a small SimpleConvNet.
        W1 has four axes, and chapter 4 asked for two: before you trust the result,
        make sure that your numerical_gradient gets no note on that. In a terminal,
        `fishbook check --only numerical_gradient` shows its notes.
        """
        ### BEGIN SOLUTION
        grads = {}
        for key, param in self.params.items():
            grads[key] = numerical_gradient(lambda _: self.loss(x, t), param)
        return grads
        ### END SOLUTION

    def gradient(self, x: Array, t: Array) -> dict[str, Array]:
        """Return the same dict as numerical_gradient, by backpropagation as in chapter 5.

        The Convolution and the two Affine layers end up holding the gradients.
        Leave params as they are.
        """
        ### BEGIN SOLUTION
        self.loss(x, t)
        dout = self.last_layer.backward(1)
        for layer in reversed(self.flat_layers):
            dout = layer.backward(dout)
        dout = dout.reshape(self.pooled_shape)
        for layer in reversed(self.image_layers):
            dout = layer.backward(dout)

        conv, _, _ = self.image_layers
        hidden, _, output = self.flat_layers
        weights = {"W1": conv.dW, "W2": hidden.dW, "W3": output.dW}
        return weights | {"b1": conv.db, "b2": hidden.db, "b3": output.db}
        ### END SOLUTION
