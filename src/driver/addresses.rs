//! `NativeAddresses`: from a Pointer to its address, and from an address to a Pointer or a view.

use jcuda_bind::cuda::driver::host_bytes;
use jcuda_bind::error::Exception;

use super::prelude::*;

natives! {
    #![class(NativeAddresses)]
    addressOf(pointer: Address) -> usize => instead(|(Address(address),)| Ok(*address));
    pointAt(pointer: Out<Pointer>, address: usize) => instead(point_at);
    hostBytes(address: usize) -> usize => instead(|(address,)| Ok(host_bytes(*address)));
    view(address: usize, size: i64) -> View => instead(|(address, size)| view(*address, *size));
}

fn point_at((pointer, address): &mut (Out<Pointer>, usize)) -> Result {
    pointer.value = Pointer(*address);
    Ok(())
}

fn view(address: usize, size: i64) -> Result<View> {
    let refuse = |reason| {
        Exception::IllegalArgument
            .with(format!("A view at {address:#x} needs {size} bytes, {reason}"))
    };
    let len = i32::try_from(size).ok().filter(|len| *len >= 0);
    let len = len.ok_or_else(|| refuse("but a ByteBuffer has from 0 to less than 2 GiB".into()))?;
    match host_bytes(address) {
        has if has < len as usize => Err(refuse(format!("but the host has {has} there"))),
        _ => Ok(View { address, len }),
    }
}
