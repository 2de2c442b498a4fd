//! Safetensors files: the length of the header in eight bytes, the header, and the elements.

use safetensors::tensor::{Metadata, TensorInfo};

use crate::entry::{Entry, Outcome, TYPES, kind_named};

const RESERVED_NAME: &str = "__metadata__";

/// Takes the file up to the end of its header, or only the length if that cannot be true.
pub fn read(start: &[u8], file_bytes: u64) -> Outcome<Vec<Entry>> {
    let (length, json) = start.split_first_chunk().ok_or("it is too short to have a header")?;
    let length = u64::from_le_bytes(*length);
    if start.starts_with(b"PK\x03\x04") && length != json.len() as u64 {
        return Err("it is an archive, as torch.save writes them".into());
    } else if length != json.len() as u64 {
        return Err(format!("its header claims {length} bytes, in a file of {file_bytes}"));
    }
    let all: Metadata = serde_json::from_slice(json).map_err(|error| error.to_string())?;
    let spare = (file_bytes - start.len() as u64).saturating_sub(all.data_len() as u64);
    if spare > 0 {
        return Err(format!("its last {spare} bytes belong to no tensor"));
    }
    let entry = |(name, info): (String, &TensorInfo)| {
        let kind = kind_named(&info.dtype.to_string());
        Ok(Entry {
            kind: kind
                .ok_or_else(|| format!("a tensor cannot hold {name}'s type {}", info.dtype))?,
            name,
            shape: info.shape.iter().map(|&size| size as u64).collect(),
            offset: start.len().saturating_add(info.data_offsets.0) as u64,
            ..Entry::default()
        })
    };
    let mut entries = all.tensors().into_iter().map(entry).collect::<Outcome<Vec<_>>>()?;
    entries.sort_by(|a, b| (a.offset, &a.name).cmp(&(b.offset, &b.name)));
    Ok(entries)
}

pub fn header(entries: Vec<Entry>) -> Outcome<Vec<u8>> {
    let info = |entry: Entry| {
        let (name, type_name) = (&entry.name, TYPES[entry.kind].0);
        if name == RESERVED_NAME {
            return Err(format!("safetensors keeps the name {name} for itself"));
        }
        let info = TensorInfo {
            dtype: serde_json::from_value(type_name.into())
                .map_err(|_| format!("safetensors has no {type_name}, which {name} is"))?,
            shape: entry.shape.iter().map(|&size| size as usize).collect(),
            data_offsets: (entry.offset as usize, entry.end().unwrap_or(u64::MAX) as usize),
        };
        Ok((entry.name, info))
    };
    let tensors = entries.into_iter().map(info).collect::<Outcome<_>>()?;
    let all = Metadata::new(None, tensors).map_err(|error| error.to_string())?;
    let mut json = serde_json::to_vec(&all).map_err(|error| error.to_string())?;
    json.resize(json.len().next_multiple_of(8), b' ');
    Ok([&(json.len() as u64).to_le_bytes()[..], &json].concat())
}
