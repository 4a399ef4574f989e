"""CPU tensors held to CUDA's rules. Their storages are marked as being on the device."""

import sys
from collections import Counter
from pathlib import Path
from weakref import WeakSet

import torch
from torch import Tensor
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

import nfcds

CUDA, CPU = torch.device("cuda", 0), torch.device("cpu")
PACKAGE = str(Path(nfcds.__file__).parent)
FROM_DATA = ("tensor", "as_tensor", "asarray", "new_tensor")
READS = ("item", "tolist", "nonzero", "__bool__", "__float__", "__int__", "__index__")
ONLY_SHAPES = ("__set__", "_has_compatible_shallow_copy_type", "expand_as", "view_as")


class FakeCuda(TorchFunctionMode):
    """Raises where CUDA would, and counts the copies from the host by the line that makes them.

    Attributes:
        blocking: Copies that wait for all work that the device has queued.
        waits: Reads of the device's values by the host, which do too.
        ahead: Copies from pinned memory that do not.
        doubles: Where a float64 tensor was on the device, which MPS could not hold.
    """

    def __init__(self):
        super().__init__()
        self._there, self._pinned = WeakSet(), WeakSet()
        self.blocking, self.waits, self.ahead, self.doubles = (Counter() for _ in range(4))

    def holds(self, thing):
        return isinstance(thing, Tensor) and _storage(thing) in self._there

    def __torch_function__(self, function, types, args=(), kwargs=None):
        name, kwargs = function.__name__, dict(kwargs or {})
        if name == "__get__":
            asked = function.__self__.__name__
            if self.holds(args[0]) and asked in ("device", "is_cuda", "is_cpu"):
                return {"device": CUDA, "is_cuda": True, "is_cpu": False}[asked]
            return function(*args)
        if name in ONLY_SHAPES:
            return function(*args, **kwargs)
        if name in ("to", "cpu", "cuda", "type_as"):
            return self._moved(name, args, kwargs)
        if name == "pin_memory":
            return self._marked(args[0].clone(), self._pinned)
        if name in READS and self.holds(args[0]):
            self.waits[_caller()] += 1
        if name in ("numpy", "__array__") and self.holds(args[0]):
            raise TypeError("can't convert cuda:0 device type tensor to numpy")

        tensors = [leaf for leaf in tree_leaves((args, kwargs)) if isinstance(leaf, Tensor)]
        there = any(map(self.holds, tensors))
        here = [each for each in tensors if not self.holds(each) and each.ndim]
        if device := kwargs.get("device"):
            there = torch.device(device).type == "cuda"
            kwargs["device"] = CPU if there else device
        if name in FROM_DATA:
            data = args[1] if name == "new_tensor" else args[0]
            if there and not self.holds(data):
                self.blocking[_caller()] += 1
                return self._marked(function(*args, **kwargs).clone(), self._there)
        elif name == "copy_":
            there = self.holds(args[0])
            if there and not self.holds(args[1]):
                self._count(args[1], kwargs.get("non_blocking") or any(args[2:]))
        elif name in ("__getitem__", "__setitem__") and self.holds(args[0]):
            index = args[1] if isinstance(args[1], tuple) else (args[1],)
            if here or any(isinstance(each, list) for each in index):
                self.blocking[_caller()] += 1
        elif name.startswith("index_put") and self.holds(args[0]):  # indices may be the host's
            self.blocking[_caller()] += len(here)
        elif there and not device and name != "grad":
            in_place = name.endswith("_") and not name.endswith("__")
            if here or (in_place and not self.holds(args[0])):
                raise RuntimeError(f"{name}: expected all tensors to be on the same device")

        pinned = kwargs.pop("pin_memory", False)
        result = function(*args, **kwargs)
        return self._marked(result, self._there if there else self._pinned if pinned else None)

    def _moved(self, name, args, kwargs):
        tensor, options = args[0], {k: v for k, v in kwargs.items() if k != "device"}
        there = {"cpu": False, "cuda": True}.get(name, self.holds(tensor))
        for each in (*args[1:], kwargs.get("device")):
            if isinstance(each, Tensor):
                there, options["dtype"] = self.holds(each), each.dtype
            elif isinstance(each, str | torch.device):
                there = torch.device(each).type == "cuda"
            elif isinstance(each, torch.dtype):
                options["dtype"] = each
        if there != self.holds(tensor):
            options["copy"] = True
            if there:
                self._count(tensor, options.get("non_blocking"))
            else:
                self.waits[_caller()] += 1
        return self._marked(tensor.to(**options), self._there if there else None)

    def _count(self, source, non_blocking):
        ahead = non_blocking and source.untyped_storage() in self._pinned
        (self.ahead if ahead else self.blocking)[_caller()] += 1

    def _marked(self, result, marks):
        for each in tree_leaves(result) if marks is not None else ():
            if isinstance(each, Tensor):
                marks.add(_storage(each))
                if marks is self._there and each.dtype in (torch.float64, torch.complex128):
                    self.doubles[_caller()] += 1
        return result


def _storage(tensor):
    while torch._C._functorch.is_functorch_wrapped_tensor(tensor):
        tensor = torch._C._functorch.get_unwrapped(tensor)
    return tensor.untyped_storage()


def _caller():
    frame = sys._getframe()
    while frame.f_back and not frame.f_code.co_filename.startswith(PACKAGE):
        frame = frame.f_back
    return f"{frame.f_code.co_filename.removeprefix(PACKAGE + '/')}:{frame.f_lineno}"
