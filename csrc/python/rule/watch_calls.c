/* A profiling hook that reports each pair of a caller and a callee once. One that is written in
 * Python would make the watched code several times slower. */
#include "python/common/binding.h"

#include <frameobject.h>

/* `watch` is (note, settled). The keys of `settled` are the addresses of a pair's two functions,
 * and its values keep those alive. */
static int hook(PyObject *watch, PyFrameObject *frame, int event, PyObject *argument)
{
    const bool in_c = event == PyTrace_C_CALL && PyCFunction_Check(argument);
    PyFrameObject *caller = event == PyTrace_RETURN ? PyFrame_GetBack(frame) : NULL;
    if (!in_c && !caller)
        return 0;
    PyObject *settled = PyTuple_GET_ITEM(watch, 1), *code = (PyObject *)PyFrame_GetCode(frame);
    PyObject *other = in_c ? Py_NewRef(argument) : (PyObject *)PyFrame_GetCode(caller);
    const void *pair[] = {code, in_c ? (void *)((PyCFunctionObject *)argument)->m_ml : other};
    PyObject *key = PyBytes_FromStringAndSize((const char *)pair, sizeof pair);
    int status = key ? PyDict_Contains(settled, key) : -1;
    if (status == 0) {
        PyObject *again = PyObject_CallFunction(PyTuple_GET_ITEM(watch, 0), "OO", frame,
                                                in_c ? argument : Py_None);
        PyObject *both = again ? PyTuple_Pack(2, code, other) : NULL;
        status = !both ? -1 : again == Py_True ? 0 : PyDict_SetItem(settled, key, both);
        Py_XDECREF(both);
        Py_XDECREF(again);
    }
    Py_XDECREF(key);
    Py_DECREF(other);
    Py_DECREF(code);
    Py_XDECREF(caller);
    return status < 0 ? -1 : 0;
}

PyObject *compiled_rule_watch_calls(PyObject *note, PyObject *action)
{
    PyObject *watch = Py_BuildValue("O{}", note), *type, *error, *traceback;
    if (!watch)
        return NULL;
    /* A thread has one such hook, so the user's profiler gets it back afterwards. */
    const Py_tracefunc profiler = PyThreadState_Get()->c_profilefunc;
    PyObject *profile = Py_XNewRef(PyThreadState_Get()->c_profileobj);
    PyEval_SetProfile(hook, watch);
    PyObject *result = PyObject_CallNoArgs(action);
    PyErr_Fetch(&type, &error, &traceback);
    PyEval_SetProfile(profiler, profile);
    PyErr_Restore(type, error, traceback);
    Py_XDECREF(profile);
    Py_DECREF(watch);
    return result;
}
