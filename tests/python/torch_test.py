"""Tensors in and out. These run where torch is installed."""

import gc

import numpy as np
import pytest

import render

torch = pytest.importorskip("torch")

POSITIONS = [[-1, -1, 0], [1, -1, 0], [1, 1, 0.5]]
SCENE = [render.sphere(), render.sun(angle=40), render.environment(color=0.25)]


def test_a_tensor_is_the_layer_where_it_lies_and_keeps_it(device):
    with render.Renderer(torch.device(device)) as renderer:
        array = renderer.render(SCENE, size=(64, 48), samples=2)["rgba"]
    expected = np.array(array)
    tensor = torch.from_dlpack(array)
    assert tensor.device.type == device
    assert tensor.data_ptr() == torch.from_dlpack(array).data_ptr()
    del array
    gc.collect()
    render.Renderer(device).render(render.environment(), size=(64, 48))
    np.testing.assert_array_equal(tensor.cpu().numpy(), expected)


@pytest.mark.parametrize("name", ["rgba", "camera_to_world"])
def test_copies_reach_either_device(renderer, device, name):
    array = renderer.render(SCENE, size=8, samples=2)[name]
    expected = np.array(array)
    for place, kind in {("cpu", 1), (device, 1 if device == "cpu" else 2)}:
        tensor = torch.from_dlpack(array.__dlpack__(dl_device=(kind, 0), copy=True))
        assert tensor.device.type == place
        np.testing.assert_array_equal(tensor.cpu().numpy(), expected)
        tensor.zero_()
        np.testing.assert_array_equal(array, expected)


@pytest.mark.parametrize("kind", [torch.float32, torch.bfloat16, torch.float64])
def test_tensors_are_taken_from_any_device_with_their_gradients(rgba, device, kind):
    def scene(to):
        pixels = to([[[0.25, 0.5, 1], [1, 0, 0]]])
        mesh = render.mesh(
            positions=to(POSITIONS),
            faces=to([[0, 1, 2]]),
            scale=to(0.5),
            translate=[to(0.25), 0, 0],
            emission=render.image(pixels=pixels),
        )
        glow = render.source("param glow = 0\nenvironment { color = glow }")
        return rgba([mesh, glow], params={"glow": to([0.5, 0.25, 0])})

    np.testing.assert_array_equal(
        scene(lambda x: torch.tensor(x, dtype=kind, device=device, requires_grad=True)),
        scene(lambda x: x),
    )


@pytest.mark.filterwarnings("ignore:.*(fork|worker processes)")
def test_a_forked_loader_says_what_is_wrong(renderer):
    class Pictures(torch.utils.data.IterableDataset):
        def __iter__(self):
            yield np.asarray(renderer.render(SCENE, size=2)["rgba"])

    assert len(list(Pictures())) == 1
    loader = torch.utils.data.DataLoader(
        Pictures(), num_workers=1, multiprocessing_context="fork", timeout=60
    )
    with pytest.raises(render.DeviceError, match="spawn"):
        list(loader)
